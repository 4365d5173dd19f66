// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 3944a4d3ea25]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t2_v4_s3_inv2_sparse.yaml"})

test("guard: /sections/storage/requirements/0 is covered: If the payload exceeds 64 KiB, the billing service shall …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, the billing service shall sign outgoing receipts." }))

test("guard: /sections/billing/requirements/0 is covered: The importer shall log session cookies at most 3 times a …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer shall log session cookies at most 3 times a day before the nightly batch starts." }))

test("guard: /invariants/0 is covered: A shipment cannot leave before it is paid for.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A shipment cannot leave before it is paid for." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))

test("guard: /instructions/0/steps/3 is covered: Seed data is loaded from fixtures.csv", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Seed data is loaded from fixtures.csv" }))
