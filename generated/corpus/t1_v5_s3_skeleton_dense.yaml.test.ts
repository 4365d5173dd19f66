// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 5714bc9b0ee9]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t1_v5_s3_skeleton_dense.yaml"})

test("guard: /sections/0/description is covered: If the peer does not answer, a client MAY expose stack …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, a client MAY expose stack traces." }))

test("guard: /sections/0/requirements/0 is covered: If the token has expired, the importer SHOULD truncate …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the token has expired, the importer SHOULD truncate oversized comments." }))

test("guard: /sections/0/requirements/1 is covered: Before the nightly batch starts, the importer SHOULD record …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, the importer SHOULD record the `request_id` header at most 3 times a day." }))

test("guard: /sections/0/tasks/0 is covered: The gateway SHALL sign outgoing receipts.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The gateway SHALL sign outgoing receipts." }))

test("guard: /sections/1/description is covered: Replicas MUST NOT send renewal reminders after the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Replicas MUST NOT send renewal reminders after the handshake completes." }))

test("guard: /sections/1/requirements/0 is covered: The admin console SHOULD NOT drop late telemetry frames.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console SHOULD NOT drop late telemetry frames." }))

test("guard: /sections/1/requirements/1 is covered: When the disk is full, the admin console MAY queue refund …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When the disk is full, the admin console MAY queue refund requests." }))

test("guard: /sections/1/tasks/0 is covered: Each worker SHALL NOT log session cookies.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker SHALL NOT log session cookies." }))

test("guard: /sections/2/description is covered: When no primary is reachable, package checksums (SHA-256) …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When no primary is reachable, package checksums (SHA-256) MUST be verified by all operators." }))

test("guard: /sections/2/requirements/0 is covered: Unsigned webhooks MAY be rejected by the scheduler for 30 …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Unsigned webhooks MAY be rejected by the scheduler for 30 days." }))

test("guard: /sections/2/requirements/1 is covered: The scheduler MAY index draft articles.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler MAY index draft articles." }))

test("guard: /sections/2/tasks/0 is covered: If the payload exceeds 64 KiB, signing certificates SHOULD …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, signing certificates SHOULD be rotated by the billing service." }))
