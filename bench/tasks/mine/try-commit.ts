import { isRunnableTest, JUNIT_PLACEHOLDER, passingIds, type TestRun } from '../../project/index.js'
import { shellQuote } from '../../text/index.js'
import { sandboxFor } from '../../workspace/index.js'
import type { CommitDraft } from './commit-draft.js'
import type { Draft, DraftCheck } from './draft.js'
import {
  asRejection,
  checkFrom,
  FAILS_AFTER,
  fixedIds,
  FLAKY,
  whyRejected,
  type Rejection,
  type Runs,
} from './evidence.js'
import { withSettings, type HeadRun, type TestSettings } from './head.js'
import type { Changes } from './planted/changes.js'
import { casesOf, probe, withIdsOf } from './probe.js'
import { withTestFiles } from './test-line.js'

export type CommitResult = { draft: Draft; check: DraftCheck; fixed: number | null } | Rejection

export interface CommitSettings extends TestSettings {
  head: HeadRun
  /** The test command with the flags for a report, then without them. */
  lines: string[]
  /** Commits whose dependencies to try, in order; undefined stands for the fixture's own. */
  installAt: (string | undefined)[]
  /** The last commit's tests failed after its change. Older ones mostly do too, which one run can show. */
  likelyBroken: boolean
  /** Leaves only the tests that the commit changed, where that can be done. */
  onlyOwnTests: Changes | undefined
}

type CommitSide = keyof Runs

/** The likeliest way to drop a commit comes first: at first that its tests pass anyway, on a retry that they still cannot run. */
const FIRST_TRY: CommitSide[] = ['before', 'after']
const RETRY: CommitSide[] = ['after', 'before']

/** Runs a commit's own tests on each side of it, and then the whole suite, unless an earlier run rules it out. */
export async function tryCommit({ draft, retired }: CommitDraft, settings: CommitSettings): Promise<CommitResult> {
  const prefix = retired.length > 0 ? `rm -f -- ${retired.map(shellQuote).join(' ')}; ` : ''
  const testFiles = [...draft.hidden.keys()].filter(isRunnableTest)
  let finding: CommitResult = { reason: FAILS_AFTER }
  let order = settings.likelyBroken ? RETRY : FIRST_TRY
  for (const commit of settings.installAt) {
    const installed = { ...withSettings(draft, settings), install_at: commit }
    for (const line of new Set(settings.lines)) {
      const runs: Runs = { before: [], after: [] }
      finding = await runUntilDecided(installed, prefix + withTestFiles(line, testFiles), { runs, order }, settings)
      order = RETRY
      if (!('reason' in finding) || finding.reason !== FAILS_AFTER) return finding
      if (runs.after.some((run) => run.timedOut)) return finding
      // Only a commit whose runner did not know the added flags gets a second try without them.
      if (runs.after.some((run) => casesOf(run).length > 0)) break
    }
  }
  return finding
}

async function runUntilDecided(
  draft: Draft,
  line: string,
  { runs, order }: { runs: Runs; order: CommitSide[] },
  settings: CommitSettings,
): Promise<CommitResult> {
  try {
    const runOn = async (steps: CommitSide[][], into: Runs, changes?: Changes): Promise<Rejection | undefined> => {
      for (const sides of steps) {
        await Promise.all(sides.map(async (side) => into[side].push(await probe(draft, side, line, settings, changes))))
        const rejection = whyRejected(into, new Set(settings.head.failing))
        if (rejection) return rejection
      }
      return undefined
    }
    const own = line.includes(JUNIT_PLACEHOLDER) ? settings.onlyOwnTests : undefined
    const rejection = await runOn(
      order.map((side) => [side]),
      runs,
      own,
    )
    if (rejection) return rejection
    const alone = own ? { before: runs.before.splice(0), after: runs.after.splice(0) } : undefined
    const doubt = await runOn(await confirmations(settings), runs)
    if (doubt) return doubt
    const renamed = (parts: TestRun[]): TestRun[] => parts.map((part) => withIdsOf(runs.after[0] ?? part, part))
    const first = alone && { before: renamed(alone.before), after: renamed(alone.after) }
    if (first && !isConfirmed(first, runs)) return { reason: FLAKY }
    // A test must pass twice to be required. One that could not load before the change has passed only once so far.
    const passed = new Set(first?.after.flatMap((run) => passingIds(casesOf(run))))
    const lastDoubt = first && !fixedIds(runs).every((id) => passed.has(id)) && (await runOn([['after']], runs))
    if (lastDoubt) return lastDoubt
  } catch (error) {
    return asRejection(error)
  }
  const check = checkFrom(line, runs, [...draft.hidden.keys()].filter(isRunnableTest))
  return { draft, check, fixed: check.tests ? fixedIds(runs).length : null }
}

/** The commit's own tests must turn green among all the others, as they did alone. */
function isConfirmed(alone: Runs, whole: Runs): boolean {
  const fixed = new Set(fixedIds(whole))
  return fixedIds(alone).some((id) => fixed.has(id))
}

/** The second run of each side. They go side by side where each has ports and a /tmp of its own. */
async function confirmations({ sandbox = 'auto', network, allowHost = [] }: CommitSettings): Promise<CommitSide[][]> {
  const { privatePorts, mounts } = (await sandboxFor(sandbox)).capabilities
  const apart = !network && allowHost.length === 0 && privatePorts && mounts
  return apart ? [['after', 'before']] : [['after'], ['before']]
}
