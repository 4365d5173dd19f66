// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 36e4df35cc61]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t3_v2_s1_inv2_dense.json"})

test("guard: /sections/0/description is covered: If the peer does not answer, oversized comments SHALL be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, oversized comments SHALL be truncated by all operators." }))

test("guard: /sections/0/requirements/0 is covered: Replicas MUST NOT accept TLS 1.3 handshakes unless an …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Replicas MUST NOT accept TLS 1.3 handshakes unless an administrator consents." }))

test("guard: /sections/0/requirements/1 is covered: Each worker SHOULD NOT reject unsigned webhooks within 250 …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker SHOULD NOT reject unsigned webhooks within 250 ms." }))

test("guard: /sections/0/tasks/0 is covered: After the handshake completes, the gateway SHALL drop late …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, the gateway SHALL drop late telemetry frames." }))

test("guard: /invariants/0 is covered: Every order has exactly one owner.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Every order has exactly one owner." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))

test("guard: /instructions/0/steps/3 is covered: Seed data is loaded from fixtures.csv", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Seed data is loaded from fixtures.csv" }))

test("guard: /instructions/0/steps/4 is covered: Verify the smoke tests if the build is tagged", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Verify the smoke tests if the build is tagged" }))
