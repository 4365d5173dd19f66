// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 2de770392cb5]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t2_v7_s6_inv2_dense.json"})

test("guard: /sections/4/description is covered: Before the nightly batch starts, customer addresses shall …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, customer addresses shall be encrypted by the scheduler." }))

test("guard: /sections/4/requirements/0 is covered: If the peer does not answer, all operators shall sign …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, all operators shall sign outgoing receipts." }))

test("guard: /sections/4/requirements/1 is covered: All operators shall sort ledger entries in a deterministic …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators shall sort ledger entries in a deterministic order." }))

test("guard: /sections/4/tasks/0 is covered: The manifest.json of each release shall be published by the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The manifest.json of each release shall be published by the billing service." }))

test("guard: /sections/5/description is covered: A client shall validate postal codes, e.g. those on …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client shall validate postal codes, e.g. those on shipping labels." }))

test("guard: /sections/5/requirements/0 is covered: After the handshake completes, the gateway shall log …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, the gateway shall log session cookies." }))

test("guard: /sections/5/requirements/1 is covered: If the token has expired, closed support tickets shall be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the token has expired, closed support tickets shall be archived by the gateway." }))

test("guard: /sections/5/tasks/0 is covered: The importer shall overwrite approved invoices.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer shall overwrite approved invoices." }))

test("guard: /invariants/0 is covered: No two bookings overlap.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "No two bookings overlap." }))

test("guard: /invariants/1 is covered: If a seat is sold, it is not offered again.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If a seat is sold, it is not offered again." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))

test("guard: /instructions/0/steps/3 is covered: Seed data is loaded from fixtures.csv", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Seed data is loaded from fixtures.csv" }))

test("guard: /instructions/0/steps/4 is covered: Verify the smoke tests if the build is tagged", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Verify the smoke tests if the build is tagged" }))
