// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 1f9e48726c44]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t3_v7_s6_inv2_dense.yaml"})

test("guard: /sections/2/description is covered: The billing service shall write an audit report.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The billing service shall write an audit report." }))

test("guard: /sections/2/requirements/0 is covered: Before the nightly batch starts, the scheduler shall reuse …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Before the nightly batch starts, the scheduler shall reuse one-time passcodes." }))

test("guard: /sections/2/requirements/1 is covered: When no primary is reachable, the scheduler shall reject …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "When no primary is reachable, the scheduler shall reject unsigned webhooks." }))

test("guard: /sections/2/tasks/0 is covered: All operators shall produce identical thumbnails for …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators shall produce identical thumbnails for identical images." }))

test("guard: /sections/3/description is covered: The importer shall lock dormant accounts.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "The importer shall lock dormant accounts." }))

test("guard: /sections/3/requirements/0 is covered: A client shall merge duplicate contacts.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "A client shall merge duplicate contacts." }))

test("guard: /sections/3/requirements/1 is covered: Until the lease ends, a client shall expose stack traces.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Until the lease ends, a client shall expose stack traces." }))

test("guard: /sections/3/tasks/0 is covered: If the token has expired, the gateway shall retry failed …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the token has expired, the gateway shall retry failed uploads." }))

test("guard: /invariants/0 is covered: No two bookings overlap.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "No two bookings overlap." }))

test("guard: /invariants/1 is covered: If a seat is sold, it is not offered again.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If a seat is sold, it is not offered again." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))

test("guard: /instructions/0/steps/3 is covered: Seed data is loaded from fixtures.csv", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Seed data is loaded from fixtures.csv" }))

test("guard: /instructions/0/steps/4 is covered: Verify the smoke tests if the build is tagged", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Verify the smoke tests if the build is tagged" }))
