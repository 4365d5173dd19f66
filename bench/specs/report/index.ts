import { groupBy, percent, plain } from '../../text/index.js'
import { gapTypes, specsDetailSchema, type Gap } from '../index.js'
import { sum } from '../../stats/index.js'
import { GAP_MEANINGS } from './iteration-page.js'
import { terms, textBlock, type Block } from '../../document/index.js'
import { withDetail, type InstrumentReport } from '../../experiment/index.js'

const MOST_GAPS = 100

export const report: InstrumentReport = {
  overview: (records) => {
    const byArm = [...groupBy(withDetail(records, specsDetailSchema), ({ record }) => record.arm)]
    const points = byArm.flatMap(([series, [first]]) =>
      (first?.detail.history ?? []).map(({ corpus_score: y }, index) => ({ series, x: index + 1, y })),
    )
    const curve: Block =
      points.length > 0
        ? {
            kind: 'chart',
            title: 'Learning curve',
            chart: { type: 'line', x: 'iteration of learn', y: 'corpus score', points },
          }
        : {
            kind: 'text',
            pageOnly: true,
            title: 'Learning curve',
            text: 'Unavailable: "intentbench learn" had left no history when this ran.',
          }
    const counts = gapTypes.map((type) => [
      type,
      ...byArm.map(([, trials]) => sum(trials.map(({ detail }) => detail.counts[type]))),
    ])
    const gaps = byArm.flatMap(([arm, trials]) =>
      trials.flatMap(({ record, detail }) => detail.gaps.map((gap) => [record.task, arm, ...gapCells(gap)])),
    )
    const list: Block = {
      kind: 'table',
      tasks: true,
      header: ['Task', 'Engine', ...GAP_HEADER],
      rows: gaps.slice(0, MOST_GAPS),
    }
    return [
      { kind: 'heading', text: 'Learning and open gaps' },
      {
        kind: 'columns',
        columns: [
          [curve],
          [
            { kind: 'table', title: 'Open gaps', header: ['Type', ...byArm.map(([arm]) => arm)], rows: counts },
            terms(GAP_MEANINGS),
          ],
        ],
      },
      ...(gaps.length > 0
        ? [{ kind: 'fold', title: 'The first gaps of each spec', blocks: [list] } satisfies Block]
        : []),
    ]
  },
  trial: (record) => {
    const detail = specsDetailSchema.safeParse(record.detail).data
    if (!detail) return undefined
    const { grade, score, items, requirements, complete_pct: complete, problem } = detail.result
    const gaps: Block[] =
      detail.gaps.length > 0
        ? [{ kind: 'table', title: 'Gaps', header: GAP_HEADER, rows: detail.gaps.map(gapCells) }]
        : []
    return [
      ...textBlock(
        'Checklist',
        `Grade ${grade}, score ${plain(score)}: ${items} items for ${requirements} requirements, ${percent(complete)} complete.`,
      ),
      ...textBlock('Problem', problem),
      ...gaps,
    ]
  },
}

const GAP_HEADER = ['Gap', 'Evidence', 'Function responsible']

function gapCells({ type, evidence, source_function: responsible }: Gap): string[] {
  return [type, evidence, responsible ?? 'unavailable']
}
