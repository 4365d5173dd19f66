import { editsDetailSchema } from '../battery/detail.js'
import { errorClasses } from '../outcome.js'
import { percent } from '../../text/index.js'
import type { Block } from '../../document/index.js'
import { textBlock, withDetail, type Section } from '../../experiment/index.js'

export const section: Section = {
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
              title: 'Trials that were no raw pass, by error class',
              header: ['Class', ...armOrder],
              rows,
            },
          ],
        ],
      },
    ]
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
