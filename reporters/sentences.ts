import {
  formatEstimate,
  formatInterval,
  isShown,
  labelled,
  lowestOf,
  type Comparison,
  type Results,
  type SuiteSummary,
  type Verdict,
} from '../bench/experiment/index.js'
import { instruments } from '../bench/instruments.js'
import { detectableEffect, FEWEST_TASKS, plannedSd, sum } from '../bench/stats/index.js'
import { count, listSome, percent, pValue, times, wholePoints } from '../bench/text/index.js'

/** By name, but the first instrument's suite leads. */
export function suitesInOrder({ suites }: Results): [string, SuiteSummary][] {
  const first = instruments[0]?.name
  return Object.entries(suites).toSorted(([a], [b]) => Number(b === first) - Number(a === first))
}

/** The answer: one sentence for each candidate, or for a suite's only arm. */
export function verdictSentences(name: string, suite: SuiteSummary, { missingShards }: Results): string[] {
  const pairs = suite.comparisons.filter(({ metric }) => metric === 'passed')
  const sentences =
    pairs.length > 0 && anyMeasured(suite) ? pairs.map((pair) => pairSentence(pair, suite)) : [singleArmSentence(suite)]
  const partial = suite.neverRan > 0 || missingShards.length > 0 ? 'PARTIAL: ' : ''
  return sentences.map((sentence) => labelled(suite.provenance, `${partial}In ${name}, ${sentence}.`))
}

function anyMeasured({ arms }: SuiteSummary): boolean {
  return Object.values(arms).some(({ passRate }) => passRate !== null)
}

function pairSentence(pair: Comparison, suite: SuiteSummary): string {
  const { baseline, candidate, tasks, verdict } = pair
  const claims: Record<Verdict, string> = {
    better: `${candidate} is better than ${baseline}`,
    worse: `${candidate} is worse than ${baseline}`,
    'no-detectable-difference': `there is no detectable difference between ${candidate} and ${baseline}`,
    'too-few-tasks': `there are too few tasks for a verdict on ${candidate} against ${baseline} (it needs ${FEWEST_TASKS})`,
    withheld: `the verdict on ${candidate} against ${baseline} is withheld, because ${pair.reason}`,
  }
  if (tasks === 0) return `${claims[verdict]}; no task was measured in both`
  const adjusted = pair.pAdjusted === pair.p ? 'p' : 'Holm-adjusted p'
  const p = pValue(pair.pAdjusted).replace(/^(?=\d)/, '= ')
  const judged = verdict !== 'too-few-tasks' && verdict !== 'withheld'
  const evidence = judged ? `, ${intervalOf(pair, suite)}, ${adjusted} ${p}` : ''
  return [
    `${claims[verdict]}: ${candidate} passes ${percent(pair.candidateMean)} and ${baseline} ${percent(pair.baselineMean)} over ${count(tasks, 'task')} (${formatEstimate(pair)}${evidence})`,
    ...(pair.fragile ? [`this is fragile, since ${pair.fragileReason}`] : []),
    ...costClause(pair, suite),
    ...(suite.repeats === 1 ? ['with one repeat this is a pilot signal'] : []),
  ].join('; ')
}

function intervalOf(comparison: Comparison, { stopEarly }: SuiteSummary): string {
  return `${stopEarly ? 'adjusted ' : ''}95% interval ${formatInterval(comparison)}`
}

/** The widest interval that is still called "as good". */
const AS_GOOD_WITHIN = 0.1

const SPENDING = [
  { metric: 'costUsd', noun: 'cost', better: 'is #% cheaper', worse: 'is #% more expensive' },
  { metric: 'tokens', noun: 'tokens', better: 'uses #% fewer tokens', worse: 'uses #% more tokens' },
] as const

/** The other half of the answer: dollars, or tokens where there is no price. */
function costClause(passed: Comparison, suite: SuiteSummary): string[] {
  const { candidate } = passed
  const [found] = SPENDING.flatMap((words) =>
    suite.comparisons
      .filter((each) => each.candidate === candidate && each.metric === words.metric && each.totalsRatio)
      .map((cost) => ({ words, cost })),
  )
  if (!found) return []
  const { words, cost } = found
  const { verdict, estimate, totalsRatio = null } = cost
  const total = `${times(totalsRatio)} in total`
  if (verdict === 'withheld' || verdict === 'too-few-tasks' || estimate === null)
    return [`there is no verdict on its ${words.noun} (${total})`]
  const figures = `(${times(estimate)} on a typical task, ${intervalOf(cost, suite)}; ${total})`
  if (verdict === 'no-detectable-difference') return [`there is no detectable difference in ${words.noun} ${figures}`]
  const claim = words[verdict].replace('#%', percent(Math.abs(estimate - 1)))
  const drop = -lowestOf(passed)
  const asGood = passed.verdict === 'no-detectable-difference' && drop > 0 && drop <= AS_GOOD_WITHIN
  const opening = asGood ? `${candidate} is as good, within ${inPoints(drop)}, and` : candidate
  return [`${opening} ${asGood ? claim.replace(/^is /, '') : claim} ${figures}`]
}

function singleArmSentence({ armOrder: [name = ''], arms, tasks }: SuiteSummary): string {
  const arm = arms[name]
  if (!arm || arm.passRate === null) return 'nothing was measured'
  const measured = tasks.filter((task) => task.arms[name]?.passRate !== null).length
  return `the only arm, ${name}, passes ${percent(arm.passRate)} over ${count(measured, 'task')} (${arm.passed} of ${count(arm.passed + arm.failed, 'trial')})`
}

/** What this run could and could not have seen. */
export function powerSentences({ comparisons, provenance, repeats, stopEarly }: SuiteSummary): string[] {
  return comparisons
    .filter(({ metric, tasks }) => metric === 'passed' && tasks > 0)
    .map((pair) => {
      const more = (pair.tasksNeeded ?? []).map(
        (need) => `${need.effect * 100} points would need about ${count(need.tasks, 'task')}`,
      )
      const sentences = [[reachOf(pair), ...more].join('; '), ...apparentConflicts(pair, repeats, stopEarly?.look)]
      return labelled(provenance, `${sentences.join('. ')}.`)
    })
}

function reachOf({ candidate, tasks, detectable }: Comparison): string {
  return detectable === null || tasks < FEWEST_TASKS || detectable > 1
    ? `With ${count(tasks, 'task')}, no effect of ${candidate} could be detected reliably`
    : `The smallest effect of ${candidate} that this run could detect is about ${inPoints(detectable)}`
}

/** Why that figure differs from the forecast, or lies above an effect that the run did detect. */
function apparentConflicts(
  { tasks, detectable, verdict, estimate }: Comparison,
  repeats: number,
  look?: number,
): string[] {
  if (detectable === null || tasks < FEWEST_TASKS) return []
  const forecast = detectableEffect({ sd: plannedSd(repeats), tasks, step: 1, look })
  const found = isShown(verdict) && Math.abs(estimate ?? 0) < detectable
  return [
    ...(inPoints(forecast) === inPoints(detectable)
      ? []
      : [
          `The forecast for ${count(tasks, 'task')} is ${inPoints(forecast)}, since it assumes that their differences vary ${forecast > detectable ? 'more' : 'less'} than these did`,
        ]),
    ...(found ? ['An effect as small as the one found here is detected less than 80% of the time'] : []),
  ]
}

function inPoints(share: number): string {
  return count(wholePoints(share), 'point')
}

/** What a reader must know about the whole run before trusting a figure. */
export function cautions({ provenance, missingShards, suites }: Results): string[] {
  const neverRan = sum(Object.values(suites).map((suite) => suite.neverRan))
  return [
    ...(provenance.mock > 0
      ? ['Scripted replies only test the set-up. They show no real effect, and their tokens are estimates.']
      : []),
    ...(neverRan > 0 ? [`PARTIAL: ${count(neverRan, 'selected trial')} never ran.`] : []),
    ...(missingShards.length > 0
      ? [
          `PARTIAL: shard ${listSome(missingShards, 20)} ${missingShards.length > 1 ? 'are' : 'is'} missing from these figures.`,
        ]
      : []),
    ...(provenance.replayed > 0
      ? [`REPLAYED: ${provenance.replayed} of ${provenance.records} records took their model replies from a recording.`]
      : []),
  ].map((sentence) => labelled(provenance, sentence))
}

/** What a reader must know about one suite. */
export function suiteNotes(
  { notes, neverPassed, isolation, provenance, arms }: SuiteSummary,
  instrumentNotes: readonly string[],
): string[] {
  const total = (status: 'errored' | 'skipped'): number => sum(Object.values(arms).map((arm) => arm[status]))
  return [
    ...notes,
    ...instrumentNotes,
    ...(total('errored') > 0
      ? [
          `${count(total('errored'), 'trial')} errored: missing data, left out of every rate, which --resume runs again.`,
        ]
      : []),
    ...(total('skipped') > 0
      ? [`${count(total('skipped'), 'trial')} could not run here and ${total('skipped') > 1 ? 'were' : 'was'} skipped.`]
      : []),
    ...(neverPassed.length > 0
      ? [`No arm ever passed ${listSome(neverPassed, 20)}; such a task may be unfair, or only hard.`]
      : []),
    ...(isolation.includes('unconfined')
      ? ['Commands ran with no sandbox, so an agent could have read files outside its copy.']
      : []),
  ].map((sentence) => labelled(provenance, sentence))
}
