// Written by `intentbench learn`. Run that again instead of editing this file. [unedited ba89c15514a5]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t0_v6_s6_prose_sparse.txt"})

test("guard: /access is covered: The scheduler SHOULD share location history after the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler SHOULD share location history after the handshake completes." }))

test("guard: /storage is covered: When no primary is reachable, identical thumbnails for …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When no primary is reachable, identical thumbnails for identical images MAY be produced by a client." }))

test("guard: /billing is covered: Until the lease ends, replicas MAY retry failed uploads in …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Until the lease ends, replicas MAY retry failed uploads in under 1.5 seconds." }))

test("guard: /delivery is covered: All operators MUST compress nightly backups.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators MUST compress nightly backups." }))

test("guard: /monitoring is covered: TLS 1.3 handshakes MUST be accepted by the gateway.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "TLS 1.3 handshakes MUST be accepted by the gateway." }))

test("guard: /recovery is covered: Before the nightly batch starts, each worker SHALL never …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, each worker SHALL never truncate oversized comments." }))
