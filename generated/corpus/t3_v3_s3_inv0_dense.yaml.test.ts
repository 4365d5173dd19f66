// Written by `intentbench learn`. Run that again instead of editing this file. [unedited b70ff6209fb2]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t3_v3_s3_inv0_dense.yaml"})

test("guard: /sections/0/description is covered: The billing service SHOULD validate postal codes, e.g. …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service SHOULD validate postal codes, e.g. those on shipping labels." }))

test("guard: /sections/0/requirements/0 is covered: If the peer does not answer, refund requests SHALL be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, refund requests SHALL be queued by all operators." }))

test("guard: /sections/0/requirements/1 is covered: All operators SHALL overwrite approved invoices in under …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators SHALL overwrite approved invoices in under 1.5 seconds while a migration is running." }))

test("guard: /sections/0/tasks/0 is covered: The scheduler MUST revoke idle access grants before the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler MUST revoke idle access grants before the nightly batch starts." }))

test("guard: /sections/1/description is covered: Where multi-region mode is enabled, the importer MAY …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Where multi-region mode is enabled, the importer MAY throttle anonymous searches." }))

test("guard: /sections/1/requirements/0 is covered: After the handshake completes, the gateway SHALL index …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, the gateway SHALL index draft articles." }))

test("guard: /sections/1/requirements/1 is covered: Unless an administrator consents, one-time passcodes SHOULD …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Unless an administrator consents, one-time passcodes SHOULD be reused by the gateway." }))

test("guard: /sections/1/tasks/0 is covered: Unacknowledged messages MUST be replayed by a client.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Unacknowledged messages MUST be replayed by a client." }))

test("guard: /sections/2/description is covered: If the payload exceeds 64 KiB, the admin console MAY …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, the admin console MAY display the remaining quota." }))

test("guard: /sections/2/requirements/0 is covered: Each worker SHOULD NOT encrypt customer addresses within …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker SHOULD NOT encrypt customer addresses within 250 ms." }))

test("guard: /sections/2/requirements/1 is covered: If the peer does not answer, each worker SHOULD never merge …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, each worker SHOULD never merge duplicate contacts." }))

test("guard: /sections/2/tasks/0 is covered: Replicas SHALL NOT publish the manifest.json of each …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Replicas SHALL NOT publish the manifest.json of each release." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))
