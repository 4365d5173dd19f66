// Written by `intentbench learn`. Run that again instead of editing this file. [unedited 6f15aa1b34c0]
// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.
import { test } from 'vitest'
import { specChecks } from 'intentbench/specs'

const checks = specChecks(import.meta.url, {"corpus":"t1_v1_s1_skeleton_sparse.yaml"})

test("guard: /sections/0/requirements/0 is covered: All operators shall cache exchange rates.", checks.options, () =>
  checks.guard({ kind: 'covered', text: "All operators shall cache exchange rates." }))
