// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 72f4d8863bfc]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t2_v5_s3_inv5_dense.json"})

test("guard: /sections/0/description is covered: The scheduler MAY overwrite approved invoices.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler MAY overwrite approved invoices." }))

test("guard: /sections/0/requirements/0 is covered: If the payload exceeds 64 KiB, the billing service SHOULD …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, the billing service SHOULD revoke idle access grants." }))

test("guard: /sections/0/requirements/1 is covered: The billing service SHOULD archive closed support tickets.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service SHOULD archive closed support tickets." }))

test("guard: /sections/0/tasks/0 is covered: If the peer does not answer, all operators SHALL translate …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, all operators SHALL translate error banners." }))

test("guard: /sections/1/description is covered: A client MUST reuse one-time passcodes.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client MUST reuse one-time passcodes." }))

test("guard: /sections/1/requirements/0 is covered: The importer SHOULD replay unacknowledged messages at most …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer SHOULD replay unacknowledged messages at most 3 times a day before the nightly batch starts." }))

test("guard: /sections/1/requirements/1 is covered: Where multi-region mode is enabled, the importer MAY write …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Where multi-region mode is enabled, the importer MAY write an audit report." }))

test("guard: /sections/1/tasks/0 is covered: After the handshake completes, the gateway SHALL delete …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, the gateway SHALL delete expired invitations." }))

test("guard: /sections/2/description is covered: Unless an administrator consents, duplicate contacts MUST …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Unless an administrator consents, duplicate contacts MUST NOT be merged by replicas." }))

test("guard: /sections/2/requirements/0 is covered: When the disk is full, the manifest.json of each release …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When the disk is full, the manifest.json of each release MAY be published by the admin console." }))

test("guard: /sections/2/requirements/1 is covered: The admin console MAY lock dormant accounts if the payload …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console MAY lock dormant accounts if the payload exceeds 64 KiB." }))

test("guard: /sections/2/tasks/0 is covered: Ledger entries in a deterministic order SHOULD NOT be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Ledger entries in a deterministic order SHOULD NOT be sorted by each worker within 250 ms." }))

test("guard: /invariants/1 is covered: Coupon totals stay below 100 percent.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Coupon totals stay below 100 percent." }))

test("guard: /invariants/2 is covered: No two bookings overlap.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "No two bookings overlap." }))

test("guard: /invariants/3 is covered: If a seat is sold, it is not offered again.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If a seat is sold, it is not offered again." }))

test("guard: /invariants/4 is covered: Account balances are never negative.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Account balances are never negative." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))
