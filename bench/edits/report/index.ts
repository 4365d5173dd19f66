import { editsDetailSchema } from '../battery/detail.js'
import { diffRepairReport } from '../battery/report.js'
import { jsonText } from '../../files/index.js'
import { scorecardBlocks } from './scorecard.js'
import { errorClasses } from '../outcome.js'
import { percent } from '../../text/index.js'
import { textBlock, type Block } from '../../document/index.js'
import { withDetail, type InstrumentReport } from '../../experiment/index.js'

export const report: InstrumentReport = {
  overview: (records, { armOrder, arms }) => {
    const trials = withDetail(records, editsDetailSchema)
    const bars = armOrder.flatMap((group) =>
      Object.entries({
        raw: arms[group]?.metrics['strictPassRaw']?.mean,
        'with repair': arms[group]?.passRate,
      }).flatMap(([series, rate]) => (rate == null ? [] : [{ group, series, value: rate * 100, text: percent(rate) }])),
    )
    const rows = errorClasses.map((errorClass) => [
      errorClass,
      ...armOrder.map(
        (arm) => trials.filter(({ record, detail }) => record.arm === arm && detail.errorClass === errorClass).length,
      ),
    ])
    return [
      { kind: 'heading', text: 'What repair adds' },
      {
        kind: 'columns',
        columns: [
          [
            {
              kind: 'chart',
              title: 'Raw against repaired passes',
              chart: { type: 'bars', axis: 'pass rate, %', most: 100, bars },
            },
          ],
          [
            {
              kind: 'table',
              title: 'Trials that did not pass raw, by error class',
              header: ['Class', ...armOrder],
              rows,
            },
          ],
        ],
      },
    ]
  },
  acrossSuites: (records) => {
    const figures = diffRepairReport(records)
    return figures
      ? [{ kind: 'section', id: 'edit-formats', title: 'Edit formats', label: '', blocks: scorecardBlocks(figures) }]
      : []
  },
  files: (records): Record<string, string> => {
    const figures = diffRepairReport(records)
    return figures ? { 'diff-repair-report.json': jsonText(figures) } : {}
  },
  trial: (record) => {
    const detail = editsDetailSchema.safeParse(record.detail).data
    if (!detail) return undefined
    const rows = detail.replies.map(({ turn, outcome, reason, repairs }) => [
      turn,
      outcome,
      reason ?? repairs.map(({ rung, count }) => `${rung} × ${count}`).join(', '),
    ])
    const block: Block[] = detail.rawBlock
      ? [{ kind: 'code', title: 'The first block that was not strict', text: detail.rawBlock }]
      : []
    return [
      ...textBlock('Error class', detail.errorClass ?? undefined),
      { kind: 'table', title: 'Replies', header: ['Turn', 'Outcome', 'Repairs or refusal'], rows },
      ...block,
    ]
  },
}
