import { z } from 'zod'
import type { Frozen } from '../plan/freeze.js'
import { isIndependent } from '../plan/resources.js'
import type { Check } from '../profile.js'
import { isSource } from '../source/scope.js'
import { changesBetween, pathsOf, textOf, type SourceFile } from '../source/snapshot.js'
import { testDigests, withBaselineTests } from './baseline-tests.js'
import { inventoryOf, judge, outcomeSchema, type Inventory, type Outcome } from './outcome.js'
import type { Subject, Workbench } from './workbench.js'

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

export async function checkBehaviour(frozen: Frozen, bench: Workbench, announce: Announce): Promise<Behaviour> {
  const { profile } = frozen.plan
  const subjects = subjectsOf(frozen)
  const limitMs = (check: Check, baseline?: Outcome): number => {
    if (check.timeout_seconds !== undefined) return 1000 * check.timeout_seconds
    const relative = baseline ? SLOWDOWN * baseline.duration_ms + GRACE_MS : Infinity
    return Math.min(relative, 1000 * profile.limits.timeout_seconds)
  }
  const done: { result: CheckResult; runOn: (subject: Subject) => Promise<Outcome> }[] = []
  for (const check of profile.checks) {
    const announced = (subject: Subject, outcome: Outcome): Outcome => {
      announce(`${check.id} on ${subject.name}: ${subject === subjects.probe ? 'done' : outcome.status}`)
      return outcome
    }
    const first = await bench.run(check, subjects.baseline, limitMs(check))
    const inventory: Inventory = inventoryOf(check, first)
    const baseline = announced(subjects.baseline, judge(first, inventory))
    const runOn = async (subject: Subject): Promise<Outcome> =>
      announced(subject, judge(await bench.run(check, subject, limitMs(check, baseline)), inventory))
    const candidate = baseline.passed > 0 && baseline.status !== 'unfinished' ? await runOn(subjects.candidate) : null
    const passedBoth = baseline.status === 'passed' && candidate?.status === 'passed'
    const own = subjects.own && passedBoth && !isIndependent(check) ? await runOn(subjects.own) : null
    const { id, kind, required } = check
    done.push({
      result: { id, kind, required, baseline, candidate, own_tests: own, left_out: inventory.excused },
      runOn,
    })
  }
  const checks = done.map(({ result }) => result)
  const allPassed = checks.every(
    ({ baseline, candidate }) => baseline.status === 'passed' && candidate?.status === 'passed',
  )
  if (!subjects.probe || !allPassed) return { checks, changes_loaded: null }
  for (const { runOn } of done) {
    if ((await runOn(subjects.probe)).status !== 'passed') return { checks, changes_loaded: true }
  }
  return { checks, changes_loaded: false }
}

/** The trees that the checks may run on, in order. */
export function subjectsOf({ plan, trees }: Frozen): {
  baseline: Subject
  candidate: Subject
  own: Subject | undefined
  probe: Subject | undefined
} {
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
