import { groupBy, percent, plain } from '../../text/index.js'
import { gapTypes, specsDetailSchema, type Gap } from '../learn/formats.js'
import { sum } from '../../stats/index.js'
import { GAP_MEANINGS, learningCurve } from './iteration-page.js'
import { terms, textBlock, type Block } from '../../document/index.js'
import { withDetail, type InstrumentReport } from '../../experiment/index.js'

const MOST_GAPS = 100

export const report: InstrumentReport = {
  overview: (records) => {
    const byArm = [...groupBy(withDetail(records, specsDetailSchema), ({ record }) => record.arm)]
    const curve = learningCurve(byArm.map(([arm, [first]]) => [arm, first?.detail.history ?? []]))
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
