import { z } from 'zod'
import type { Frozen } from '../plan/freeze.js'
import { isIndependent } from '../plan/resources.js'
import type { Check, Profile } from '../profile.js'
import { isSource } from '../source/scope.js'
import { changesBetween, pathsOf, textOf, type SourceFile } from '../source/snapshot.js'
import { testDigests, withBaselineTests } from './baseline-tests.js'
import type { Subject } from './execute.js'
import { inventoryOf, judge, outcomeSchema, type Execution, type CheckOutcome } from './outcome.js'
import type { CheckRunner } from './check-runner.js'

export const checkResultSchema = z.object({
  id: z.string(),
  kind: z.string(),
  required: z.boolean(),
  baseline: outcomeSchema,
  /** With the baseline's tests. Null when the baseline gave nothing to hold it to. */
  candidate: outcomeSchema.nullable(),
  /** With its own tests, when those differ. */
  own_tests: outcomeSchema.nullable(),
  /** Tests that the baseline itself skips. They are not in the inventory. */
  left_out: z.array(z.string()),
})
export type CheckResult = z.infer<typeof checkResultSchema>

export interface Behaviour {
  checks: CheckResult[]
  /** Whether any check notices when every changed product file throws on loading; null if that was not tried. */
  changes_loaded: boolean | null
}

export type Announce = (line: string) => void

// Without a stated limit, a run that takes this much longer than the baseline's has hung.
const SLOWDOWN = 5
const GRACE_MS = 30_000

/** The trees that the checks may run on, in order. */
type Subjects = Record<'baseline' | 'candidate', Subject> & Record<'own' | 'probe', Subject | undefined>

/** Runs a check on another tree, and holds it to what the baseline showed. */
type Rerun = (subject: Subject) => Promise<CheckOutcome>

export async function checkBehaviour(frozen: Frozen, runner: CheckRunner, announce: Announce): Promise<Behaviour> {
  const { profile } = frozen.plan
  const subjects = subjectsOf(frozen)
  const checks: CheckResult[] = []
  const reruns: Rerun[] = []
  for (const check of profile.checks) {
    const run = (subject: Subject, baseline?: CheckOutcome): Promise<Execution> => {
      announce(`Running ${check.id} on ${subject.name}`)
      return runner.run(check, subject, limitMs(check, profile, baseline))
    }
    const first = await run(subjects.baseline)
    const inventory = inventoryOf(check, first)
    const baseline = judge(first, inventory)
    const rerun: Rerun = async (subject) => judge(await run(subject, baseline), inventory)
    const { id, kind, required } = check
    const outcomes = await tryCandidate(check, baseline, subjects, rerun)
    checks.push({ id, kind, required, baseline, ...outcomes, left_out: inventory.excused })
    reruns.push(rerun)
  }
  const allPassed = checks.every(({ baseline, candidate }) => hasPassed(baseline) && hasPassed(candidate))
  return { checks, changes_loaded: subjects.probe && allPassed ? await anyNotices(reruns, subjects.probe) : null }
}

function limitMs(check: Check, { limits }: Profile, baseline: CheckOutcome | undefined): number {
  if (check.timeout_seconds !== undefined) return 1000 * check.timeout_seconds
  return Math.min(baseline ? SLOWDOWN * baseline.duration_ms + GRACE_MS : Infinity, 1000 * limits.timeout_seconds)
}

async function tryCandidate(
  check: Check,
  baseline: CheckOutcome,
  subjects: Subjects,
  rerun: Rerun,
): Promise<Pick<CheckResult, 'candidate' | 'own_tests'>> {
  const candidate = baseline.passed > 0 && baseline.status !== 'unfinished' ? await rerun(subjects.candidate) : null
  const own = hasPassed(baseline) && hasPassed(candidate) && !isIndependent(check) ? subjects.own : undefined
  return { candidate, own_tests: own ? await rerun(own) : null }
}

async function anyNotices(reruns: readonly Rerun[], probe: Subject): Promise<boolean> {
  for (const rerun of reruns) if (!hasPassed(await rerun(probe))) return true
  return false
}

function hasPassed(outcome: CheckOutcome | null): boolean {
  return outcome?.status === 'passed'
}

export function subjectsOf({ plan, trees }: Frozen): Subjects {
  const { rules } = plan.profile
  const files = withBaselineTests(trees)
  const testsDiffer = pathsOf(changesBetween(testDigests(trees.baseline), testDigests(trees.candidate))).length > 0
  const isChanged = (file: SourceFile): boolean =>
    file.class === 'product' && isSource(file.path) && plan.baseline.files[file.path] !== file.sha256
  const variant = (name: string, content: readonly SourceFile[]): Subject => ({
    side: 'candidate',
    name,
    files: content,
  })
  const broken = files.map((file) => (isChanged(file) ? throwingOnLoad(file) : file))
  return {
    baseline: { side: 'baseline', name: 'baseline', files: trees.baseline.files },
    candidate: variant('candidate', files),
    own: testsDiffer && rules.own_tests !== 'off' ? variant('candidate-own-tests', trees.candidate.files) : undefined,
    probe: files.some(isChanged) && rules.load_probe !== 'off' ? variant('candidate-load-probe', broken) : undefined,
  }
}

/** The script's throw is one that a type checker cannot foresee, so a build step still gets through. */
function throwingOnLoad(file: SourceFile): SourceFile {
  const line = file.path.endsWith('.py') ? 'raise RuntimeError("load probe")' : 'JSON.parse("load probe");'
  return { ...file, bytes: Buffer.from(textOf(file).replace(/^(#!.*\r?\n)?/, `$1${line}\n`)) }
}
