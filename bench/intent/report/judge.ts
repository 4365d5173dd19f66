import { count, percent, plain } from '../../text/index.js'
import { isMeasured, labelled, type SuiteSummary, type TrialRecord } from '../../experiment/index.js'
import { cohenKappa } from '../../stats/index.js'
import type { Block } from '../../document/index.js'

const MOST_LISTED = 100

/** How often the judge agrees with the checks. For the judge, a trial passes when it meets every rubric line. */
export function judgeBlocks(records: readonly TrialRecord[], { provenance }: SuiteSummary): Block[] {
  const judged = records.filter(isMeasured).flatMap((record) => {
    const score = record.metrics['intentAccuracy'] ?? null
    return score === null ? [] : [{ record, score, byJudge: score === 1, byChecks: record.status === 'passed' }]
  })
  if (judged.length === 0) return []
  const tally = [true, false].map((byChecks) =>
    [true, false].map(
      (byJudge) => judged.filter((each) => each.byChecks === byChecks && each.byJudge === byJudge).length,
    ),
  )
  const apart = judged.filter(({ byJudge, byChecks }) => byJudge !== byChecks)
  const sentence = `The judge and the mechanical result agree on ${judged.length - apart.length} of ${count(judged.length, 'judged trial')}; Cohen's kappa is ${plain(cohenKappa(tally))}.`
  const rows = apart
    .slice(0, MOST_LISTED)
    .map(({ record, score }) => [record.task, record.arm, record.repeat, record.status, percent(score)])
  const disagreements: Block = {
    kind: 'fold',
    title: `Where they disagree (${rows.length < apart.length ? `the first ${rows.length} of ` : ''}${apart.length})`,
    blocks: [
      {
        kind: 'table',
        tasks: true,
        header: ['Task', 'Arm', 'Repeat', 'Mechanical', 'Rubric lines met (LLM-judged)'],
        rows,
      },
    ],
  }
  return [
    { kind: 'heading', text: 'The judge against the checks' },
    { kind: 'text', text: labelled(provenance, sentence) },
    {
      kind: 'table',
      header: ['Mechanical result', 'Judge: every line met', 'Judge: a line missed'],
      rows: ['passed', 'failed'].map((status, index) => [status, ...(tally[index] ?? [])]),
    },
    ...(apart.length > 0 ? [disagreements] : []),
  ]
}
