// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 4ef2737b04c4]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t1_v3_s3_skeleton_dense.yaml"})

test("guard: /sections/0/description is covered: The admin console SHOULD NOT replay unacknowledged messages.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console SHOULD NOT replay unacknowledged messages." }))

test("guard: /sections/0/requirements/0 is covered: Before the nightly batch starts, anonymous searches SHALL …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, anonymous searches SHALL NOT be throttled by each worker." }))

test("guard: /sections/0/requirements/1 is covered: Each worker SHALL NOT delete expired invitations.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker SHALL NOT delete expired invitations." }))

test("guard: /sections/0/tasks/0 is covered: Replicas MUST NOT reuse one-time passcodes after the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Replicas MUST NOT reuse one-time passcodes after the handshake completes." }))

test("guard: /sections/1/description is covered: The scheduler MAY publish the manifest.json of each release …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler MAY publish the manifest.json of each release for 30 days." }))

test("guard: /sections/1/requirements/0 is covered: When the disk is full, the billing service SHALL display …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When the disk is full, the billing service SHALL display the remaining quota." }))

test("guard: /sections/1/requirements/1 is covered: If the payload exceeds 64 KiB, ledger entries in a …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, ledger entries in a deterministic order SHOULD be sorted by the billing service." }))

test("guard: /sections/1/tasks/0 is covered: When no primary is reachable, duplicate contacts MUST be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When no primary is reachable, duplicate contacts MUST be merged by all operators." }))

test("guard: /sections/2/description is covered: If the peer does not answer, a client MAY overwrite …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, a client MAY overwrite approved invoices." }))

test("guard: /sections/2/requirements/0 is covered: If the token has expired, the importer SHOULD revoke idle …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the token has expired, the importer SHOULD revoke idle access grants." }))

test("guard: /sections/2/requirements/1 is covered: Before the nightly batch starts, the importer SHOULD …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, the importer SHOULD archive closed support tickets at most 3 times a day." }))

test("guard: /sections/2/tasks/0 is covered: The gateway SHALL translate error banners.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The gateway SHALL translate error banners." }))
