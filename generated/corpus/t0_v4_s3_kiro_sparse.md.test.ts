// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 3970e77a90fd]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t0_v4_s3_kiro_sparse.md"})

test("guard: /access is covered: The importer shall record the `request_id` header.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer shall record the `request_id` header." }))

test("guard: /storage is covered: The admin console shall not queue refund requests.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console shall not queue refund requests." }))

test("guard: /billing is covered: The scheduler shall index draft articles after the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler shall index draft articles after the handshake completes." }))
