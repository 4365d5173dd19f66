// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 99ad7bf2b167]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t1_v8_s6_skeleton_sparse.json"})

test("guard: /sections/access/requirements/0 is covered: If the peer does not answer, a client MAY retry failed …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, a client MAY retry failed uploads." }))

test("guard: /sections/storage/requirements/0 is covered: After the handshake completes, replicas MUST NOT compress …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, replicas MUST NOT compress nightly backups." }))

test("guard: /sections/billing/requirements/0 is covered: All operators MUST accept TLS 1.3 handshakes when no …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators MUST accept TLS 1.3 handshakes when no primary is reachable." }))

test("guard: /sections/delivery/requirements/0 is covered: Oversized comments SHALL be truncated by the gateway.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Oversized comments SHALL be truncated by the gateway." }))

test("guard: /sections/monitoring/requirements/0 is covered: Each worker SHALL NOT drop late telemetry frames.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker SHALL NOT drop late telemetry frames." }))

test("guard: /sections/recovery/requirements/0 is covered: The billing service SHOULD reject unsigned webhooks if the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service SHOULD reject unsigned webhooks if the payload exceeds 64 KiB." }))
