// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 76516c9a866f]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t2_v2_s1_inv2_dense.yaml"})

test("guard: /sections/0/description is covered: One-time passcodes SHALL be reused by the gateway.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "One-time passcodes SHALL be reused by the gateway." }))

test("guard: /sections/0/requirements/0 is covered: All operators MUST overwrite approved invoices when no …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators MUST overwrite approved invoices when no primary is reachable." }))

test("guard: /sections/0/requirements/1 is covered: If the payload exceeds 64 KiB, the billing service SHOULD …", checks.options, () =>
  checks.guard({ kind: 'covered', text: "If the payload exceeds 64 KiB, the billing service SHOULD translate error banners." }))

test("guard: /sections/0/tasks/0 is covered: Each worker SHALL never merge duplicate contacts.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Each worker SHALL never merge duplicate contacts." }))

test("guard: /invariants/0 is covered: Every order has exactly one owner.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Every order has exactly one owner." }))

test("guard: /instructions/0/steps/0 is covered: Install the pinned toolchain", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Install the pinned toolchain" }))

test("guard: /instructions/0/steps/1 is covered: Run the schema migrations", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Run the schema migrations" }))

test("guard: /instructions/0/steps/3 is covered: Seed data is loaded from fixtures.csv", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Seed data is loaded from fixtures.csv" }))

test("guard: /instructions/0/steps/4 is covered: Verify the smoke tests if the build is tagged", checks.options, () =>
  checks.guard({ kind: 'covered', text: "Verify the smoke tests if the build is tagged" }))
