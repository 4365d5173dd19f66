import { FEWEST_TASKS, holm } from '../../stats/index.js'
import type { MetricSpec } from '../plan/plan.js'
import { readMetric, readPassed, taskMeans, type ArmRecords, type Reading } from './arm.js'
import { fragility, measureEffect, pairTasks, verdictOf, type Effect, type Rule } from './effect.js'
import type { Comparison } from './results.js'
import { confound, tooManyErrored } from './withholding.js'

interface Question {
  candidate: ArmRecords
  metric: string
  rule: Rule
  read: Reading
}

type GroupOf = (task: string) => string | undefined

const PASSED: Rule = { better: 'higher', scale: 'rate' }

const readErroredAsFailed: Reading = (record) => (record.status === 'errored' ? 0 : readPassed(record))

/** Each candidate against the first arm: `passed` as one family, every other directed metric as a second. */
export function compareArms(
  arms: readonly ArmRecords[],
  metrics: Record<string, MetricSpec>,
  groupOf: GroupOf,
): Comparison[] {
  const [baseline, ...candidates] = arms
  if (!baseline) return []
  const onPassed = (read: Reading): Comparison[] =>
    answer(
      baseline,
      candidates.map((candidate) => ({ candidate, metric: 'passed', rule: PASSED, read })),
      groupOf,
    )
  const passed = onPassed(readPassed)
  const anyErrored = arms.some(({ records }) => records.some(({ status }) => status === 'errored'))
  const atWorst = anyErrored ? onPassed(readErroredAsFailed) : passed

  const directed = Object.entries(metrics).flatMap(([metric, { better, scale = 'count' }]) =>
    better && metric !== 'passed' ? [{ metric, rule: { better, scale }, read: readMetric(metric) }] : [],
  )
  const questions = candidates.flatMap((candidate) => directed.map((question) => ({ candidate, ...question })))
  const others = answer(baseline, questions, groupOf).filter(({ tasks }) => tasks > 0)

  return candidates.flatMap((candidate, index) => {
    const reason =
      confound(baseline, candidate) ??
      tooManyErrored(baseline, candidate) ??
      (passed[index]?.verdict === atWorst[index]?.verdict
        ? undefined
        : 'counting errored trials as failures would change it')
    const own = [...passed, ...others].filter((comparison) => comparison.candidate === candidate.name)
    return reason === undefined ? own : own.map((comparison) => withheld(comparison, reason))
  })
}

function withheld({ fragileReason: _, ...comparison }: Comparison, reason: string): Comparison {
  return { ...comparison, verdict: 'withheld', fragile: false, reason }
}

function answer(baseline: ArmRecords, family: readonly Question[], groupOf: GroupOf): Comparison[] {
  const measured = family.map((question) => {
    const pairs = pairTasks(taskMeans(baseline, question.read), taskMeans(question.candidate, question.read))
    return { ...question, pairs, effect: measureEffect(pairs, question.rule) }
  })
  const adjusted = adjust(measured.map(({ effect }) => effect))
  return measured.map(({ candidate, metric, rule, pairs, effect }) => {
    const pAdjusted = adjusted.get(effect) ?? null
    const verdict = verdictOf(effect, pAdjusted, rule)
    const fragileReason =
      verdict === 'better' || verdict === 'worse' ? fragility(effect, pairs, rule, groupOf) : undefined
    return {
      baseline: baseline.name,
      candidate: candidate.name,
      metric,
      ...effect,
      pAdjusted,
      verdict,
      fragile: fragileReason !== undefined,
      ...(fragileReason !== undefined && { fragileReason }),
    }
  })
}

/** Only what could get a verdict counts as a comparison made. */
function adjust(effects: readonly Effect[]): Map<Effect, number | undefined> {
  const tested = effects.filter(({ tasks, p }) => tasks >= FEWEST_TASKS && p !== null)
  const adjusted = holm(tested.map(({ p }) => p ?? 1))
  return new Map(tested.map((effect, index) => [effect, adjusted[index]]))
}
