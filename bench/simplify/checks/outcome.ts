import { z } from 'zod'
import { count, groupBy, listSome } from '../../text/index.js'
import { checkTests, type TestCase } from '../../project/index.js'
import type { Check } from '../profile.js'
import type { Evidence } from './evidence.js'

/** One run of a check's command, before it is judged. */
export interface Execution {
  /** Null when it did not start, ran out of time or was killed. */
  exitCode: number | null
  /** "exited 0", "timed out after 5 s". */
  ended: string
  durationMs: number
  log: string
  logTruncated: boolean
  /** What the changed code was caught doing to the tests. */
  tampering?: string | undefined
  evidence: Evidence
}

export const outcomeSchema = z.object({
  /** `missing` is evidence that is absent or skipped; `invalid` is evidence about something else. */
  status: z.enum(['passed', 'failed', 'missing', 'unfinished', 'invalid']),
  /** What happened, to follow the check's name in a sentence. */
  summary: z.string(),
  exit_code: z.int().nullable(),
  duration_ms: z.number(),
  expected: z.int(),
  passed: z.int(),
  failed: z.array(z.string()),
  skipped: z.array(z.string()),
  missing: z.array(z.string()),
  /** What the first failed tests said, which is where a runner gives the expected and the actual value. */
  failures: z.array(z.object({ id: z.string(), message: z.string() })).optional(),
  log_truncated: z.boolean(),
  /** The end of the log, when it did not pass. */
  log_tail: z.string().optional(),
})
export type CheckOutcome = z.infer<typeof outcomeSchema>

/** An id stands once for each time that it must pass, or may be skipped. */
export interface Inventory {
  expected: string[]
  excused: string[]
  /** Declared ids may be bare test names. */
  declared: boolean
}

const LOG_TAIL = 1500
const FAILURES_KEPT = 3

export function inventoryOf(check: Check, { evidence }: Execution): Inventory {
  if (check.expected_ids) return { expected: check.expected_ids, excused: [], declared: true }
  const cases = evidence.state === 'read' ? evidence.cases : []
  const ids = (skipped: boolean): string[] =>
    cases.filter(({ status }) => (status === 'skipped') === skipped).map(({ id }) => id)
  return { expected: ids(false), excused: ids(true), declared: false }
}

export function judge(execution: Execution, inventory: Inventory): CheckOutcome {
  const { evidence, exitCode, log } = execution
  const { cases, required } = evidence.state === 'read' ? evidence : { cases: [], required: [] }
  const held = checkTests(without(cases, inventory.excused), inventory.expected, { idsOnly: !inventory.declared })
  const tests = {
    expected: inventory.expected.length,
    passed: cases.filter(({ status }) => status === 'passed').length,
    failed: [...new Set(cases.filter(({ status }) => status === 'failed').map(({ id }) => id))],
    skipped: [...new Set([...held.skipped, ...checkTests(cases, required).skipped])],
    missing: held.missing,
  }
  const [status, summary] = verdictOn(execution, tests)
  const failures = cases
    .flatMap(({ id, status: ended, message, detail }) => {
      const text = ended === 'failed' ? failureText(message, detail) : ''
      return text === '' ? [] : [{ id, message: text }]
    })
    .slice(0, FAILURES_KEPT)
  return {
    status,
    summary,
    exit_code: exitCode,
    duration_ms: Math.round(execution.durationMs),
    ...tests,
    ...(failures.length > 0 && { failures }),
    log_truncated: execution.logTruncated,
    ...(status !== 'passed' && log.trim() !== '' && { log_tail: tailOf(log) }),
  }
}

/** A runner cuts large values short in the message, and lists how they differ in the body. */
function failureText(message = '', detail = ''): string {
  const lines = detail.split('\n').filter((line) => /^(?:[-+] |\s*(?:expected|actual|Expected|Received): )/.test(line))
  const head = message.replace(/^\s*(?:at |❯ ).*\n?/gm, '').trim()
  return [head, ...lines.filter((line) => !head.includes(line.trim()))].join('\n').trim()
}

/** Stack frames would push the error itself out of view. */
function tailOf(log: string): string {
  return log
    .replace(/^ {2,8}at .*\n?/gm, '')
    .trimEnd()
    .slice(-LOG_TAIL)
}

/** Drops as many skips of an id as the baseline had, so that a namesake that must pass is still held to it. */
function without(cases: readonly TestCase[], excused: readonly string[]): TestCase[] {
  const allowed = groupBy(excused, (id) => id)
  return cases.filter(({ id, status }) => status !== 'skipped' || allowed.get(id)?.pop() === undefined)
}

function verdictOn(
  { evidence, exitCode, ended, tampering }: Execution,
  {
    expected,
    passed,
    failed,
    skipped,
    missing,
  }: Pick<CheckOutcome, 'expected' | 'passed' | 'failed' | 'skipped' | 'missing'>,
): [CheckOutcome['status'], string] {
  if (tampering !== undefined) return ['failed', `was tampered with: ${tampering}`]
  if (evidence.state === 'foreign') return ['invalid', evidence.problem]
  if (failed.length > 0) return ['failed', listed('failed', failed)]
  if (exitCode === null) return ['unfinished', ended]
  if (evidence.state === 'unusable') return [exitCode === 0 ? 'missing' : 'failed', `${ended} and ${evidence.problem}`]
  const gaps = [listed('skipped', skipped), listed('did not report', missing)].filter(Boolean)
  if (exitCode !== 0) return ['failed', [ended, ...gaps].join('; ')]
  if (gaps.length > 0) return ['missing', gaps.join('; ')]
  return expected === 0 ? ['missing', 'ran no test'] : ['passed', `passed ${count(passed, 'test')}`]
}

function listed(verb: string, ids: readonly string[]): string {
  return ids.length === 0 ? '' : `${verb} ${count(ids.length, 'test')}: ${listSome(ids, 3)}`
}
