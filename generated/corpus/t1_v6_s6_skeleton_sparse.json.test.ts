// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 44d6076a47ad]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t1_v6_s6_skeleton_sparse.json"})

test("guard: /sections/0/requirements/0 is covered: The admin console SHOULD NOT index draft articles.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The admin console SHOULD NOT index draft articles." }))

test("guard: /sections/1/requirements/0 is covered: Customer addresses MAY be encrypted by the scheduler for 30 …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Customer addresses MAY be encrypted by the scheduler for 30 days." }))

test("guard: /sections/2/requirements/0 is covered: If the peer does not answer, a client MAY validate postal …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, a client MAY validate postal codes, e.g. those on shipping labels." }))

test("guard: /sections/3/requirements/0 is covered: After the handshake completes, replicas MUST NOT throttle …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "After the handshake completes, replicas MUST NOT throttle anonymous searches." }))

test("guard: /sections/4/requirements/0 is covered: When no primary is reachable, the remaining quota MUST be …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When no primary is reachable, the remaining quota MUST be displayed by all operators." }))

test("guard: /sections/5/requirements/0 is covered: The gateway SHALL revoke idle access grants.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The gateway SHALL revoke idle access grants." }))
