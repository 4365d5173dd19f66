// Bundled suites change with a release. That must neither cost a paid run its resume, nor mix two versions' trials.
import type { TrialRecord } from '../record.js'
import type { RunData } from '../store/journal.js'
import type { Plan } from './plan.js'
import { continuePlans, finishedRecords } from './resume.js'
import { blocksWithout } from './schedule.js'

/** A fingerprint holds JSON. A version that is a hash gives NaN, which is neither higher nor lower. */
const numberOf = (version: unknown): number => Number(/^"(\d{1,4})"$/.exec(String(version))?.[1])

/**
 * `before`, with what a release owns taken from `plan`: its arms' versions, its scorer and its tasks' content. Undefined
 * unless the release raised a version, or the suite costs nothing and is from 0.1.0, whose plans name no instrument.
 */
function asReleased(before: Plan, plan: Plan): Plan | undefined {
  if (!plan.instrument) return undefined
  const arms = before.arms.map((arm) => {
    const { version = '' } = plan.arms.find(({ name }) => name === arm.name)?.fingerprint ?? {}
    const isRaised = numberOf(version) > numberOf(arm.fingerprint?.['version'])
    return isRaised ? { ...arm, fingerprint: { ...arm.fingerprint, version } } : arm
  })
  // An agent program plans no tokens, and is still paid for.
  const isFree = plan.tokensPerTrial === 0 && !plan.arms.some(({ external }) => external)
  const isFreeAndOld = isFree && before.instrument === undefined
  if (!isFreeAndOld && arms.every((arm, index) => arm === before.arms[index])) return undefined
  const today = new Map(plan.tasks.map((task) => [task.id, task]))
  return { ...before, arms, scorer: plan.scorer, tasks: before.tasks.map((task) => today.get(task.id) ?? task) }
}

/** 0.1.0 kept no hash of a command's scripts, so they are taken to be today's. */
function withScripts(before: Plan, plan: Plan): Plan {
  if (before.instrument !== undefined) return before
  const arms = before.arms.map((arm) => {
    const scripts = plan.arms.find(({ name }) => name === arm.name)?.fingerprint?.['scripts']
    return scripts === undefined ? arm : { ...arm, fingerprint: { scripts, ...arm.fingerprint } }
  })
  return { ...before, arms }
}

/** Where `plan` follows `before` from a newer release, the suite's trials count as errored, so they keep their bill and run again. */
export function withoutOutdated(records: TrialRecord[], before: Plan | undefined, plan: Plan): TrialRecord[] {
  if (!before || !asReleased(before, plan)) return records
  const reason = "It ran on an earlier release's version of the suite."
  return records.map((record) =>
    record.suite === plan.suite ? { ...record, status: 'errored', metrics: {}, reason, unsaved: record.bill } : record,
  )
}

/**
 * The run that a resume goes on with. A bundled suite that had not begun takes today's plan. One that a release changed
 * stands as it is if it had finished and gains no trial, and otherwise starts again.
 */
export function continueAcrossReleases(earlier: RunData, fresh: Plan[], folder: string): RunData {
  const done = finishedRecords(earlier, fresh)
  const standing = new Map<string, Plan>()
  const compared = earlier.plans.map((before) => {
    const plan = fresh.find(({ suite }) => suite === before.suite)
    if (!plan?.instrument || done.length === 0) return before
    if (!earlier.records.some(({ suite }) => suite === plan.suite)) return plan
    const released = asReleased(before, plan)
    if (released && blocksWithout(done, [before, plan]).length === 0) standing.set(plan.suite, before)
    return released ?? withScripts(before, plan)
  })
  const plans = continuePlans({ ...earlier, plans: compared }, fresh, folder).map(
    (plan) => standing.get(plan.suite) ?? plan,
  )
  const planOf = ({ suite }: Plan): Plan | undefined => earlier.plans.find((before) => before.suite === suite)
  return { plans, records: plans.reduce((kept, plan) => withoutOutdated(kept, planOf(plan), plan), earlier.records) }
}
