// Written by `intentbench learn`. Run that again instead of editing this file. [unedited c31df5b819b3]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t1_v2_s1_skeleton_dense.json"})

test("guard: /sections/0/description is covered: Before the nightly batch starts, renewal reminders SHALL …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, renewal reminders SHALL NOT be sent by each worker." }))

test("guard: /sections/0/requirements/0 is covered: The gateway MUST expose stack traces.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The gateway MUST expose stack traces." }))

test("guard: /sections/0/requirements/1 is covered: If the token has expired, the importer SHOULD sign outgoing …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the token has expired, the importer SHOULD sign outgoing receipts." }))

test("guard: /sections/0/tasks/0 is covered: When the disk is full, the billing service SHALL verify …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When the disk is full, the billing service SHALL verify package checksums (SHA-256)." }))
