// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 79ce0f1593f5]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t1_v7_s6_skeleton_dense.yaml"})

test("guard: /sections/0/description is covered: The billing service shall cache exchange rates if the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service shall cache exchange rates if the payload exceeds 64 KiB." }))

test("guard: /sections/0/requirements/0 is covered: Error banners shall be translated by the scheduler for 30 …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Error banners shall be translated by the scheduler for 30 days." }))

test("guard: /sections/0/requirements/1 is covered: Before the nightly batch starts, the scheduler shall send …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, the scheduler shall send renewal reminders." }))

test("guard: /sections/0/tasks/0 is covered: All operators shall compress nightly backups if the peer …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators shall compress nightly backups if the peer does not answer." }))

test("guard: /sections/1/description is covered: Before the nightly batch starts, bounce notices shall be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, bounce notices shall be forwarded by the importer at most 3 times a day." }))

test("guard: /sections/1/requirements/0 is covered: If the peer does not answer, a client shall delete expired …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, a client shall delete expired invitations." }))

test("guard: /sections/1/requirements/1 is covered: A client shall verify package checksums (SHA-256).", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client shall verify package checksums (SHA-256)." }))

test("guard: /sections/1/tasks/0 is covered: After the handshake completes, TLS 1.3 handshakes shall be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, TLS 1.3 handshakes shall be accepted by the gateway." }))
