// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 68cd49e45f18]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t0_v8_s6_rfc_sparse.txt"})

test("guard: /access is covered: Until the lease ends, replicas MAY replay unacknowledged …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Until the lease ends, replicas MAY replay unacknowledged messages in under 1.5 seconds." }))

test("guard: /storage is covered: All operators MUST publish the manifest.json of each …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators MUST publish the manifest.json of each release." }))

test("guard: /billing is covered: The gateway MUST overwrite approved invoices.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The gateway MUST overwrite approved invoices." }))

test("guard: /delivery is covered: Before the nightly batch starts, one-time passcodes SHALL …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, one-time passcodes SHALL NOT be reused by each worker." }))

test("guard: /monitoring is covered: When the disk is full, the billing service SHALL merge …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When the disk is full, the billing service SHALL merge duplicate contacts." }))

test("guard: /recovery is covered: The importer SHOULD translate error banners if the token …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer SHOULD translate error banners if the token has expired." }))
