import { z } from 'zod'
import type { Frozen } from '../plan/freeze.js'
import { isIndependent } from '../plan/resources.js'
import type { Check, Profile } from '../profile.js'
import { changesBetween, pathsOf, type SourceFile } from '../source/snapshot.js'
import { testDigests, withBaselineTests, withInnerTestsOf } from './baseline-tests.js'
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

export type Announce = (line: string) => void

// Without a stated limit, a run that takes this much longer than the baseline's has hung.
const SLOWDOWN = 5
const GRACE_MS = 30_000

/** The trees that the checks may run on, in order. */
export type Subjects = Record<'baseline' | 'candidate', Subject> & { own: Subject | undefined }

/** Runs a check on another tree, and holds it to what the baseline showed. */
type Rerun = (subject: Subject) => Promise<CheckOutcome>

export async function checkBehaviour(
  profile: Profile,
  subjects: Subjects,
  runner: CheckRunner,
  announce: Announce,
): Promise<CheckResult[]> {
  const checks: CheckResult[] = []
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
  }
  return checks
}

export function allPassed(checks: readonly CheckResult[]): boolean {
  return checks.every(({ baseline, candidate, required }) => hasPassed(baseline) && (hasPassed(candidate) || !required))
}

export function limitMs(check: Check, { limits }: Profile, baseline: CheckOutcome | undefined): number {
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

function hasPassed(outcome: CheckOutcome | null): boolean {
  return outcome?.status === 'passed'
}

export async function subjectsOf({ plan, trees }: Frozen): Promise<Subjects> {
  const { rules } = plan.profile
  const outer = withBaselineTests(trees)
  const files = await Promise.all(outer.map((file) => withInnerTestsOf(trees.baseline, file)))
  const testsDiffer =
    files.some((file, index) => file !== outer[index]) ||
    pathsOf(changesBetween(testDigests(trees.baseline), testDigests(trees.candidate))).length > 0
  const variant = (name: string, content: readonly SourceFile[]): Subject => ({
    side: 'candidate',
    name,
    files: content,
  })
  return {
    baseline: { side: 'baseline', name: 'baseline', files: trees.baseline.files },
    candidate: variant('candidate', files),
    own: testsDiffer && rules.own_tests !== 'off' ? variant('candidate-own-tests', trees.candidate.files) : undefined,
  }
}
