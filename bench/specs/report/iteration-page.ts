import { heading, pageOf, paragraph, table, terms, type Block } from '../../document/index.js'
import { count } from '../../text/index.js'
import type { GapType, HistoryEntry } from '../learn/formats.js'
import type { Iteration } from '../learn/loop.js'
import type { Prompt } from '../learn/prompts.js'
import { describeScores } from './learning.js'

const MOST_ROWS = 200

export const GAP_MEANINGS: Record<GapType, string> = {
  MANDATORY_UNCOVERED: 'a mandatory requirement has no complete item.',
  MISSING_DIMENSION: "an item lost its requirement's negation, condition, number or name.",
  ORPHAN_SPEC_CLAUSE: 'a clause of the spec has no item.',
  LOW_SIGNAL_ITEM: 'an item is repeated, or comes from text that is no requirement.',
  INVALID_ACTIONABILITY: 'an item does not start with an imperative verb.',
  HEURISTIC_OVERRIDE: 'the engine called a checklist sufficient when it is not.',
}

/** Each series is the iterations of one engine over one set of specs. Other scores do not compare. */
export function learningCurve(curves: [series: string, entries: readonly HistoryEntry[]][]): Block {
  const title = 'Learning curve'
  const points = curves.flatMap(([series, entries]) =>
    entries.map(({ corpus_score: y }, index) => ({ series, x: index + 1, y })),
  )
  return points.length > 0
    ? { kind: 'chart', title, chart: { type: 'line', x: 'iteration of learn', y: 'corpus score', points } }
    : {
        kind: 'text',
        pageOnly: true,
        title,
        text: 'Unavailable: "intentbench learn" had left no history when this ran.',
      }
}

/** One iteration of `learn`. `curve` ends with it. */
export function iterationPage(
  iteration: Pick<Iteration, 'entry' | 'report'>,
  curve: readonly HistoryEntry[],
  prompts: readonly Prompt[],
): string {
  const { iteration_id: id, counts, gaps } = iteration.report
  const rows = gaps.slice(0, MOST_ROWS).map(({ spec, type, evidence }) => [spec, type, evidence])
  const ofGaps: Block[] = [
    heading('Improvement prompts'),
    // A prompt is shown as the text to give to a model.
    ...prompts.map(({ type, source_function: culprit, gaps: amount, text }): Block => ({
      kind: 'fold',
      title: `${type} in ${culprit ?? 'the engine'} (${count(amount, 'gap')})`,
      blocks: [{ kind: 'code', text }],
    })),
    heading(gaps.length > MOST_ROWS ? `The first ${MOST_ROWS} gaps` : 'Gaps'),
    table(['Spec', 'Type', 'Evidence'], rows),
  ]
  return pageOf([
    heading(`Learning: ${id}`, 1),
    paragraph(`${describeScores(iteration)}.`),
    {
      kind: 'columns',
      columns: [
        [learningCurve([['score', curve]])],
        [
          { kind: 'table', title: 'Open gaps', header: ['Type', 'Gaps'], rows: Object.entries(counts) },
          terms(GAP_MEANINGS),
        ],
      ],
    },
    ...(gaps.length > 0 ? ofGaps : [paragraph('The evaluator found no gap.')]),
  ])
}
