// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 7872b4977338]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t3_v6_s6_inv0_sparse.json"})

test("guard: /sections/0/requirements/0 is covered: The billing service SHOULD log session cookies.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service SHOULD log session cookies." }))

test("guard: /sections/1/requirements/0 is covered: Where multi-region mode is enabled, signing certificates …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Where multi-region mode is enabled, signing certificates MAY be rotated by the importer." }))

test("guard: /sections/2/requirements/0 is covered: If the payload exceeds 64 KiB, the admin console MAY record …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, the admin console MAY record the `request_id` header." }))

test("guard: /sections/3/requirements/0 is covered: Before the nightly batch starts, the scheduler MUST queue …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, the scheduler MUST queue refund requests." }))

test("guard: /sections/4/requirements/0 is covered: Draft articles MUST be indexed by a client.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Draft articles MUST be indexed by a client." }))

test("guard: /sections/5/requirements/0 is covered: Replicas SHALL never encrypt customer addresses.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Replicas SHALL never encrypt customer addresses." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))
