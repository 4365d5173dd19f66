// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 229d391a1169]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t3_v8_s6_inv5_sparse.json"})

test("guard: /sections/access/requirements/0 is covered: If the payload exceeds 64 KiB, the admin console MAY …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, the admin console MAY forward bounce notices." }))

test("guard: /sections/storage/requirements/0 is covered: Before the nightly batch starts, the scheduler MUST redact …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, the scheduler MUST redact card numbers." }))

test("guard: /sections/billing/requirements/0 is covered: A client MUST share location history.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client MUST share location history." }))

test("guard: /sections/delivery/requirements/0 is covered: Identical thumbnails for identical images SHALL NOT be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Identical thumbnails for identical images SHALL NOT be produced by replicas." }))

test("guard: /sections/monitoring/requirements/0 is covered: While a migration is running, all operators SHALL retry …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "While a migration is running, all operators SHALL retry failed uploads in under 1.5 seconds." }))

test("guard: /sections/recovery/requirements/0 is covered: The gateway SHOULD compress nightly backups unless an …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The gateway SHOULD compress nightly backups unless an administrator consents." }))

test("guard: /invariants/0 is covered: If a seat is sold, it is not offered again.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If a seat is sold, it is not offered again." }))

test("guard: /invariants/1 is covered: Account balances are never negative.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Account balances are never negative." }))

test("guard: /invariants/2 is covered: Every order has exactly one owner.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Every order has exactly one owner." }))

test("guard: /invariants/4 is covered: A shipment cannot leave before it is paid for.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A shipment cannot leave before it is paid for." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))
