// Written by `intentbench learn`. Run that again instead of editing this file. [unedited b85ef91df18f]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t2_v6_s6_inv0_sparse.yaml"})

test("guard: /sections/0/requirements/0 is covered: The importer SHOULD lock dormant accounts at most 3 times a …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer SHOULD lock dormant accounts at most 3 times a day before the nightly batch starts." }))

test("guard: /sections/1/requirements/0 is covered: When the disk is full, exchange rates MAY be cached by the …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When the disk is full, exchange rates MAY be cached by the admin console." }))

test("guard: /sections/2/requirements/0 is covered: The scheduler MAY forward bounce notices.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The scheduler MAY forward bounce notices." }))

test("guard: /sections/3/requirements/0 is covered: A client MUST redact card numbers.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client MUST redact card numbers." }))

test("guard: /sections/4/requirements/0 is covered: Unless an administrator consents, location history MUST NOT …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Unless an administrator consents, location history MUST NOT be shared by replicas." }))

test("guard: /sections/5/requirements/0 is covered: If the peer does not answer, all operators SHALL produce …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the peer does not answer, all operators SHALL produce identical thumbnails for identical images." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))
