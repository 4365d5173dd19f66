// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 6d5a1ca782e8]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t0_v2_s1_markdown_dense.md"})

test("guard: /access is covered: Each worker MUST NOT delete expired invitations if the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker MUST NOT delete expired invitations if the token has expired." }))

test("guard: /access is covered: While a migration is running, ledger entries in a …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "While a migration is running, ledger entries in a deterministic order SHALL be sorted by the billing service." }))

test("guard: /access is covered: The importer SHALL archive closed support tickets.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer SHALL archive closed support tickets." }))

test("guard: /access is covered: The admin console SHOULD NOT write an audit report.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console SHOULD NOT write an audit report." }))
