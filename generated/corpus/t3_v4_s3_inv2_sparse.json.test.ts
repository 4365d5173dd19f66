// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 2e7e9435baf3]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t3_v4_s3_inv2_sparse.json"})

test("guard: /sections/access/requirements/0 is covered: After the handshake completes, the gateway shall merge …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, the gateway shall merge duplicate contacts." }))

test("guard: /invariants/0 is covered: A shipment cannot leave before it is paid for.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A shipment cannot leave before it is paid for." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))

test("guard: /instructions/0/steps/3 is covered: Seed data is loaded from fixtures.csv", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Seed data is loaded from fixtures.csv" }))
