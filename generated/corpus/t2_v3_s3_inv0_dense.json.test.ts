// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 877406bfddff]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t2_v3_s3_inv0_dense.json"})

test("guard: /sections/0/description is covered: The importer SHOULD retry failed uploads at most 3 times a …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer SHOULD retry failed uploads at most 3 times a day before the nightly batch starts." }))

test("guard: /sections/0/requirements/0 is covered: Card numbers SHALL be redacted by the gateway.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Card numbers SHALL be redacted by the gateway." }))

test("guard: /sections/0/requirements/1 is covered: The gateway SHALL expose stack traces after the handshake …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The gateway SHALL expose stack traces after the handshake completes." }))

test("guard: /sections/0/tasks/0 is covered: A client MUST truncate oversized comments.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client MUST truncate oversized comments." }))

test("guard: /sections/1/description is covered: When the disk is full, the admin console MAY compress …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When the disk is full, the admin console MAY compress nightly backups." }))

test("guard: /sections/1/requirements/0 is covered: Each worker SHALL never share location history.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker SHALL never share location history." }))

test("guard: /sections/1/requirements/1 is covered: Renewal reminders SHOULD NOT be sent by each worker within …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Renewal reminders SHOULD NOT be sent by each worker within 250 ms." }))

test("guard: /sections/1/tasks/0 is covered: Unless an administrator consents, late telemetry frames …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Unless an administrator consents, late telemetry frames MUST NOT be dropped by replicas." }))

test("guard: /sections/2/description is covered: The scheduler MAY accept TLS 1.3 handshakes.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler MAY accept TLS 1.3 handshakes." }))

test("guard: /sections/2/requirements/0 is covered: If the payload exceeds 64 KiB, the billing service SHOULD …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, the billing service SHOULD produce identical thumbnails for identical images." }))

test("guard: /sections/2/requirements/1 is covered: The billing service SHOULD verify package checksums …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service SHOULD verify package checksums (SHA-256)." }))

test("guard: /sections/2/tasks/0 is covered: If the peer does not answer, all operators SHALL reject …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, all operators SHALL reject unsigned webhooks." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))
