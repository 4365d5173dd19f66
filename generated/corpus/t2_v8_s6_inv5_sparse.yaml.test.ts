// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 23626a5935cc]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t2_v8_s6_inv5_sparse.yaml"})

test("guard: /sections/access/requirements/0 is covered: The scheduler MAY validate postal codes, e.g. those on …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler MAY validate postal codes, e.g. those on shipping labels." }))

test("guard: /sections/storage/requirements/0 is covered: A client MUST throttle anonymous searches.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client MUST throttle anonymous searches." }))

test("guard: /sections/billing/requirements/0 is covered: Replicas MUST NOT display the remaining quota unless an …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Replicas MUST NOT display the remaining quota unless an administrator consents." }))

test("guard: /sections/delivery/requirements/0 is covered: If the peer does not answer, idle access grants SHALL be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, idle access grants SHALL be revoked by all operators." }))

test("guard: /sections/monitoring/requirements/0 is covered: After the handshake completes, the gateway SHALL replay …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, the gateway SHALL replay unacknowledged messages." }))

test("guard: /sections/recovery/requirements/0 is covered: Each worker SHOULD NOT publish the manifest.json of each …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker SHOULD NOT publish the manifest.json of each release within 250 ms." }))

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
