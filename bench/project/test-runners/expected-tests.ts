import { groupBy } from '../../text/index.js'
import type { TestCase } from './junit.js'

export interface TestCheck {
  /** Every expected test is there, as often as expected, and every case that bears its name passed. */
  passed: boolean
  missing: string[]
  failed: string[]
  skipped: string[]
}

/** Holds a report to a list of ids or, unless `idsOnly`, names. One that is listed twice must be there twice. */
export function checkTests(
  cases: readonly TestCase[],
  expected: readonly string[],
  { idsOnly = false } = {},
): TestCheck {
  const byId = groupBy(cases, ({ id }) => id)
  const byName = groupBy(idsOnly ? [] : cases, ({ name }) => name)
  const check: TestCheck = { passed: true, missing: [], failed: [], skipped: [] }
  for (const [wanted, times] of groupBy(expected, (test) => test.trim())) {
    const found = byId.get(wanted) ?? byName.get(wanted) ?? []
    if (found.some(({ status }) => status === 'failed')) check.failed.push(wanted)
    else if (found.some(({ status }) => status === 'skipped')) check.skipped.push(wanted)
    else if (found.length < times.length) check.missing.push(wanted)
  }
  return { ...check, passed: check.missing.length + check.failed.length + check.skipped.length === 0 }
}

/** The ids whose every case passed, each as often as it ran: a list that `checkTests` accepts for this report. */
export function passingIds(cases: readonly TestCase[]): string[] {
  return [...groupBy(cases, ({ id }) => id).values()]
    .filter((group) => group.every(({ status }) => status === 'passed'))
    .flatMap((group) => group.map(({ id }) => id))
}
