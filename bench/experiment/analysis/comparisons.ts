import { FEWEST_TASKS, holm } from '../../stats/index.js'
import type { MetricSpec } from '../plan/plan.js'
import { readAll, readMetric, readPassed, taskMeans, type ArmRecords, type Reading } from './arm.js'
import {
  ALPHA,
  directionOf,
  fragility,
  isShown,
  measureEffect,
  pairTasks,
  verdictOf,
  type Effect,
  type Rule,
  type Sampling,
} from './effect.js'
import { pairsAtWorst, type Question } from './missing.js'
import type { Comparison } from './results.js'
import { confound, tooManyErrored } from './withholding.js'

/** What the comparisons of one suite share. */
interface Design extends Sampling {
  groupOf: (task: string) => string | undefined
  /** Why no comparison gets a verdict, if that is so. */
  flaw?: string | undefined
}

export const PASSED: Rule = { better: 'higher', scale: 'rate' }

const readErroredAsFailed: Reading = (record) => (record.status === 'errored' ? 0 : readPassed(record))

/** Each candidate against the first arm: `passed` as one family, and the directed metrics that add to it as a second. */
export function compareArms(
  arms: readonly ArmRecords[],
  metrics: Record<string, MetricSpec>,
  design: Design,
): Comparison[] {
  const [baseline, ...candidates] = arms
  if (!baseline) return []
  const onPassed = (read: Reading): Comparison[] =>
    answer(
      candidates.map((candidate) => ({ baseline, candidate, metric: 'passed', rule: PASSED, read })),
      design,
    )
  const passed = onPassed(readPassed)
  const anyErrored = arms.some(({ records }) => records.some(({ status }) => status === 'errored'))
  const asFailures = anyErrored ? onPassed(readErroredAsFailed) : passed

  const directed = Object.entries(metrics).flatMap(([metric, { better, scale = 'count' }]) =>
    better && metric !== 'passed' ? [{ metric, rule: { better, scale }, read: readMetric(metric) }] : [],
  )
  const questions = candidates.flatMap((candidate) => directed.map((each) => ({ baseline, candidate, ...each })))
  const known = (question: Question): number | null | undefined => {
    if (copiesPassed(question)) return passed[candidates.indexOf(question.candidate)]?.pAdjusted
    return cannotDiffer(question) ? 1 : undefined
  }
  const others = answer(questions, design, known).filter(({ tasks }) => tasks > 0)

  return candidates.flatMap((candidate, index) => {
    const reason =
      design.flaw ??
      confound(baseline, candidate) ??
      tooManyErrored(baseline, candidate) ??
      (passed[index]?.verdict === asFailures[index]?.verdict || madeByMissing(passed[index], asFailures[index])
        ? undefined
        : 'counting errored trials as failures would change it')
    const own = [...passed, ...others].filter((comparison) => comparison.candidate === candidate.name)
    return reason === undefined ? own : own.map((comparison) => withheld(comparison, reason))
  })
}

/** Withheld for its missing values alone, which leaves the pair's other verdicts to their own evidence. */
function madeByMissing(found: Comparison | undefined, asFailures: Comparison | undefined): boolean {
  return found?.verdict === 'withheld' && asFailures?.verdict !== 'no-detectable-difference'
}

/** Every trial of a task has the same value in both arms, as a count that is always zero has. */
function cannotDiffer({ baseline, candidate, read }: Question): boolean {
  return [...baseline.byTask].every(
    ([task, records]) => new Set(readAll([...records, ...(candidate.byTask.get(task) ?? [])], read)).size <= 1,
  )
}

function copiesPassed({ baseline, candidate, read, rule }: Question): boolean {
  const records = [...baseline.records, ...candidate.records]
  return rule.scale !== 'ratio' && records.every((record) => read(record) === readPassed(record))
}

function withheld({ fragileReason: _, ...comparison }: Comparison, reason: string): Comparison {
  return { ...comparison, verdict: 'withheld', fragile: false, reason }
}

/** `known` gives the adjusted p of a question that is no test of its own, and so stays out of the family. */
function answer(
  questions: readonly Question[],
  { groupOf, repeats, look, signFlips }: Design,
  known: (question: Question) => number | null | undefined = () => undefined,
): Comparison[] {
  const measured = questions.map((question) => {
    const { baseline, candidate, read, rule } = question
    const pairs = pairTasks(taskMeans(baseline, read), taskMeans(candidate, read))
    const effect = measureEffect(pairs, rule, { repeats, look, signFlips })
    const tested = effect.tasks >= FEWEST_TASKS && effect.p !== null
    return { question, pairs, effect, tested, given: tested ? known(question) : undefined }
  })
  const family = measured.filter(({ tested, given }) => tested && given === undefined)
  const weights = weightsOf(family.map(({ question }) => question.metric))
  const adjusted = holm(
    family.map(({ effect }) => effect.p ?? 1),
    weights,
  )
  const adjustedAtWorst = holm(
    family.map(({ question, effect }) => pAtWorst(question, effect, look)),
    weights,
  )
  return measured.map((each) => {
    const { question, pairs, effect, given } = each
    const { baseline, candidate, metric, rule } = question
    const place = family.indexOf(each)
    const pAdjusted = given ?? adjusted[place] ?? null
    const verdict = verdictOf(effect, pAdjusted, rule)
    const claims = isShown(verdict)
    const fragileReason = claims ? fragility(effect, pairs, rule, groupOf) : undefined
    const comparison = {
      baseline: baseline.name,
      candidate: candidate.name,
      metric,
      ...effect,
      pAdjusted,
      verdict,
      fragile: fragileReason !== undefined,
      ...(fragileReason !== undefined && { fragileReason }),
      ...forGates(question, effect, look),
    }
    const stands = !claims || (adjustedAtWorst[place] ?? pAtWorst(question, effect, look)) < ALPHA
    return stands ? comparison : withheld(comparison, 'its missing values could have made the difference')
  })
}

/** Cost is half of the answer, so it gets half of its family's 5%, however many other metrics there are. */
function weightsOf(metrics: readonly string[]): number[] {
  const spending = metrics.includes('costUsd') ? 'costUsd' : 'tokens'
  const own = metrics.filter((metric) => metric === spending).length
  return metrics.map((metric) => (metric === spending ? Math.max(1, (metrics.length - own) / own) : 1))
}

/** The p that is left when the missing values are counted against the arm that leads. */
function pAtWorst(question: Question, effect: Effect, look: number | undefined): number {
  const { rule } = question
  const direction = directionOf(effect, rule)
  const pairs = pairsAtWorst(question, { against: direction === 'better' ? 'candidate' : 'baseline' })
  const worst = pairs ? measureEffect(pairs, rule, { look, signFlips: false }) : effect
  return directionOf(worst, rule) === direction ? Math.max(effect.p ?? 1, worst.p ?? 1) : 1
}

function forGates(question: Question, { tasks }: Effect, look: number | undefined): Pick<Comparison, 'atWorst'> {
  const pairs = tasks > 0 && pairsAtWorst(question, { against: 'candidate', absentTasks: true })
  if (!pairs) return {}
  const { estimate, low, high, totalsRatio } = measureEffect(pairs, question.rule, { look, signFlips: false })
  return { atWorst: { estimate, low, high, totalsRatio } }
}
