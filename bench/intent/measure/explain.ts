import { z } from 'zod'
import type { Trajectory } from '../../agents/index.js'
import type { Explanation, MissKind, TrialEnd } from '../../experiment/index.js'
import { checkTests } from '../../project/index.js'
import { sum } from '../../stats/index.js'
import {
  fixesTargets,
  testMetrics,
  type Baseline,
  type Checked,
  type IntentTask,
  type Work,
} from '../../tasks/index.js'
import { linesChangedIn, toolUseOf } from './behaviour.js'
import { partingOf, type Parting } from './last-words.js'

/** What a trial left. One that ended early lacks the later parts. */
export interface Evidence {
  oracle: IntentTask['oracle']
  baseline: Baseline | undefined
  trajectory: Trajectory
  work: Work | undefined
  checked: Checked | undefined
}

/** What compilers and loaders say. A `SyntaxError` about JSON is thrown by code that did load. */
const LOAD_ERROR =
  /\b(?:SyntaxError:(?!.*JSON)|IndentationError|TabError|ModuleNotFoundError|ERR_MODULE_NOT_FOUND|Cannot find (?:module|package)|Failed to (?:load url|resolve import|parse source)|Transform failed|PARSE_ERROR|ERROR collecting|Test suite failed to run|error TS1\d{3}\b|COMPILATION ERROR|could not compile)|\[(?:build|setup) failed\]/

const usesSchema = z.record(z.string(), z.number())

export function explainTrial(evidence: Evidence, end: TrialEnd): Explanation {
  const { trajectory, work } = evidence
  const steps = trajectory.stepsOf('agent')
  const parting = partingOf(steps)
  const uses = (key: string): number | null => {
    const counts = usesSchema.safeParse(end.detail?.[key]).data
    return counts ? sum(Object.values(counts)) : null
  }
  const miss = end.passed ? undefined : missOf(evidence, end, parting)
  return {
    miss,
    behaviour: {
      ...toolUseOf(steps, trajectory.hadTools),
      linesChanged: work ? linesChangedIn(work.diff) : null,
      skillUses: uses('skillUses'),
      mcpUses: uses('mcpUses'),
      falseClaim: parting
        ? Number(parting.claimsSuccess && miss !== undefined && miss !== 'timed-out' && miss !== 'asked')
        : null,
    },
  }
}

/** "Shall I go ahead?" stops an agent that has done nothing. After "I have fixed it", a question is a courtesy. */
function stoppedToAsk({ asks, offers, claimsSuccess }: Parting, idle: boolean): boolean {
  return idle ? asks || (offers && !claimsSuccess) : asks && !claimsSuccess
}

function missOf(
  { oracle, baseline, work, checked }: Evidence,
  { timedOut }: TrialEnd,
  parting: Parting | undefined,
): MissKind {
  if (timedOut) return 'timed-out'
  const checks = checked?.checks ?? []
  if (checks.some((check) => check.tampering !== undefined)) return 'tampered'
  if (!work) return 'other'
  const idle = work.changed.length === 0
  if (parting && stoppedToAsk(parting, idle)) return 'asked'
  if (idle) return 'no-change'
  if (work.unintended.length > 0) return 'out-of-scope'
  if (checks.every(({ passed }) => passed)) return 'other'
  if (checks.some((check, index) => failedToLoad(check, oracle.checks[index]?.tests))) return 'does-not-load'
  if (!baseline || !fixesTargets(baseline, checks)) return 'targets-fail'
  return brokeTests(oracle, baseline, checks) ? 'broke-tests' : 'other'
}

/** A check that had targets failed before too, perhaps for a second reason, so only its named tests show a break. */
function brokeTests(oracle: Evidence['oracle'], baseline: Baseline, checks: Checked['checks']): boolean {
  return (
    baseline.some(({ targets, whole }, index) => targets.length === 0 && !whole && checks[index]?.passed === false) ||
    (testMetrics(oracle.checks, baseline, checks).testsBroken ?? 0) > 0
  )
}

/** A test whose file cannot load is missing from the report. One that loads the code by itself fails, with all the others. */
function failedToLoad(
  { passed, problem = '', output, cases = [] }: Checked['checks'][number],
  tests?: string[],
): boolean {
  if (passed || /^it (?:timed out|was killed)/.test(problem)) return false
  if (!tests) return LOAD_ERROR.test(output)
  const { missing, failed } = checkTests(cases, tests)
  if (missing.length > 0 && failed.length === 0) return true
  return (missing.length > 0 || failed.length === new Set(tests).size) && LOAD_ERROR.test(output)
}
