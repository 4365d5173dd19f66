// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 736ab1f3d9c6]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t0_v5_s3_ears_dense.md"})

test("guard: /access is covered: The admin console SHALL NOT reuse one-time passcodes.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console SHALL NOT reuse one-time passcodes." }))

test("guard: /access is covered: Until the lease ends THEN replicas SHALL never delete …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Until the lease ends THEN replicas SHALL never delete expired invitations in under 1.5 seconds." }))

test("guard: /access is covered: Before the nightly batch starts THEN each worker SHALL …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts THEN each worker SHALL never write an audit report." }))

test("guard: /access is covered: The admin console SHALL never forward bounce notices.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console SHALL never forward bounce notices." }))

test("guard: /storage is covered: The scheduler SHALL merge duplicate contacts after the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler SHALL merge duplicate contacts after the handshake completes." }))

test("guard: /storage is covered: All operators SHALL sort ledger entries in a deterministic …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators SHALL sort ledger entries in a deterministic order." }))

test("guard: /storage is covered: WHEN the disk is full THEN the billing service SHALL lock …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "WHEN the disk is full THEN the billing service SHALL lock dormant accounts." }))

test("guard: /storage is covered: The scheduler SHALL redact card numbers for 30 days.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler SHALL redact card numbers for 30 days." }))

test("guard: /billing is covered: WHEN no primary is reachable THEN a client SHALL translate …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "WHEN no primary is reachable THEN a client SHALL translate error banners." }))

test("guard: /billing is covered: The gateway SHALL archive closed support tickets.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The gateway SHALL archive closed support tickets." }))

test("guard: /billing is covered: IF the token has expired THEN the importer SHALL cache …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "IF the token has expired THEN the importer SHALL cache exchange rates." }))

test("guard: /billing is covered: A client SHALL share location history if the peer does not …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client SHALL share location history if the peer does not answer." }))
