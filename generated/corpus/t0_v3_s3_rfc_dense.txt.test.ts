// Written by `intentbench learn`. Run that again instead of editing this file. [unedited fb5de343dc28]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t0_v3_s3_rfc_dense.txt"})

test("guard: /access is covered: While a migration is running, nightly backups SHALL be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "While a migration is running, nightly backups SHALL be compressed by the billing service." }))

test("guard: /access is covered: The scheduler SHOULD drop late telemetry frames after the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler SHOULD drop late telemetry frames after the handshake completes." }))

test("guard: /access is covered: All operators MUST send renewal reminders.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators MUST send renewal reminders." }))

test("guard: /access is covered: The billing service SHALL log session cookies when the disk …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service SHALL log session cookies when the disk is full." }))

test("guard: /storage is covered: The importer SHALL accept TLS 1.3 handshakes.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer SHALL accept TLS 1.3 handshakes." }))

test("guard: /storage is covered: When no primary is reachable, a client MAY reject unsigned …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When no primary is reachable, a client MAY reject unsigned webhooks." }))

test("guard: /storage is covered: Package checksums (SHA-256) MUST be verified by the gateway.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Package checksums (SHA-256) MUST be verified by the gateway." }))

test("guard: /storage is covered: If the token has expired, signing certificates SHOULD be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the token has expired, signing certificates SHOULD be rotated by the importer." }))

test("guard: /billing is covered: The admin console SHOULD NOT truncate oversized comments.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console SHOULD NOT truncate oversized comments." }))

test("guard: /billing is covered: Until the lease ends, replicas MAY expose stack traces in …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Until the lease ends, replicas MAY expose stack traces in under 1.5 seconds." }))

test("guard: /billing is covered: Before the nightly batch starts, each worker SHALL NOT sign …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, each worker SHALL NOT sign outgoing receipts." }))

test("guard: /billing is covered: The admin console SHOULD never record the `request_id` …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console SHOULD never record the `request_id` header." }))
