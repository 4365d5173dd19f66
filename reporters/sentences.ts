import {
  formatEstimate,
  formatInterval,
  labelled,
  type Comparison,
  type Results,
  type SuiteSummary,
  type Verdict,
} from '../bench/experiment/index.js'
import { instruments } from '../bench/instruments.js'
import { FEWEST_TASKS } from '../bench/stats/index.js'
import { count, listSome, percent, points, pValue } from '../bench/text/index.js'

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

function pairSentence(pair: Comparison, { repeats }: SuiteSummary): string {
  const { baseline, candidate, tasks, verdict } = pair
  const claims: Record<Verdict, string> = {
    better: `${candidate} is better than ${baseline}`,
    worse: `${candidate} is worse than ${baseline}`,
    'no-detectable-difference': `there is no detectable difference between ${candidate} and ${baseline}`,
    'too-few-tasks': `there are too few tasks for a verdict on ${candidate} against ${baseline} (it takes ${FEWEST_TASKS})`,
    withheld: `the verdict on ${candidate} against ${baseline} is withheld, because ${pair.reason}`,
  }
  if (tasks === 0) return `${claims[verdict]}; no task was measured in both`
  const adjusted = pair.pAdjusted === pair.p ? 'p' : 'Holm-adjusted p'
  const p = pValue(pair.pAdjusted).replace(/^(?=\d)/, '= ')
  const judged = verdict !== 'too-few-tasks' && verdict !== 'withheld'
  const evidence = judged ? `, 95% interval ${formatInterval(pair)}, ${adjusted} ${p}` : ''
  return [
    `${claims[verdict]}: ${candidate} passes ${percent(pair.candidateMean)} and ${baseline} ${percent(pair.baselineMean)} over ${count(tasks, 'task')} (${formatEstimate(pair)}${evidence})`,
    ...(pair.fragile ? [`this is fragile, since ${pair.fragileReason}`] : []),
    ...(repeats === 1 ? ['with one repeat this is a pilot signal'] : []),
  ].join('; ')
}

function singleArmSentence({ armOrder: [name = ''], arms, tasks }: SuiteSummary): string {
  const arm = arms[name]
  if (!arm || arm.passRate === null) return 'nothing was measured'
  const measured = tasks.filter((task) => task.arms[name]?.passRate !== null).length
  return `the only arm, ${name}, passes ${percent(arm.passRate)} over ${count(measured, 'task')} (${arm.passed} of ${count(arm.passed + arm.failed, 'trial')})`
}

/** What this run could and could not have seen. */
export function powerSentences({ comparisons, provenance }: SuiteSummary): string[] {
  return comparisons
    .filter(({ metric, tasks }) => metric === 'passed' && tasks > 0)
    .map(({ candidate, tasks, detectable, tasksNeeded = [] }) => {
      const reach =
        detectable === null || tasks < FEWEST_TASKS || detectable > 1
          ? `With ${count(tasks, 'task')}, no effect of ${candidate} could be detected reliably`
          : `The smallest effect of ${candidate} that this run could detect is about ${points(detectable).replace('+', '')} points`
      const more = tasksNeeded.map(
        (need) => `${need.effect * 100} points would take about ${count(need.tasks, 'task')}`,
      )
      return labelled(provenance, `${[reach, ...more].join('; ')}.`)
    })
}

/** What a reader must know about the whole run before trusting a figure. */
export function cautions({ provenance, missingShards, suites }: Results): string[] {
  const neverRan = Object.values(suites).reduce((total, suite) => total + suite.neverRan, 0)
  return [
    ...(provenance.mock > 0
      ? ['Scripted replies test the plumbing and show no real effect, and their tokens are estimates.']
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
  const total = (status: 'errored' | 'skipped'): number =>
    Object.values(arms).reduce((sum, arm) => sum + arm[status], 0)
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
      ? ['Commands ran unconfined, so an agent could have read files outside its copy.']
      : []),
  ].map((sentence) => labelled(provenance, sentence))
}
