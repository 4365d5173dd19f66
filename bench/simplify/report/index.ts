import { plain, signed, UNAVAILABLE } from '../../text/index.js'
import { metricLabels } from '../metrics/metric.js'
import { simplifyDetailSchema } from '../result.js'
import { textBlock } from '../../document/index.js'
import { withDetail, type InstrumentReport } from '../../experiment/index.js'

const HEADLINE = /^(?:code_tokens|physical_lines|complexity\.(?:max|total)|duplication\.ratio)$/

export const report: InstrumentReport = {
  overview: (records) => {
    const trials = withDetail(records, simplifyDetailSchema)
    const names = [...new Set(trials.flatMap(({ detail }) => Object.keys(detail.deltas)))].filter((name) =>
      HEADLINE.test(name),
    )
    const rows = trials.map(({ record, detail }) => [
      record.task,
      detail.decision,
      ...names.map((name) => signed(detail.deltas[name]?.delta ?? null)),
    ])
    return [
      { kind: 'heading', text: 'Decisions and deltas' },
      {
        kind: 'table',
        tasks: true,
        title: 'Candidate minus baseline',
        header: ['Task', 'Decision', ...names.map(labelOf)],
        rows,
      },
    ]
  },
  trial: (record) => {
    const detail = simplifyDetailSchema.safeParse(record.detail).data
    if (!detail) return undefined
    const rows = Object.entries(detail.deltas).map(([name, { before, after, delta, percent, reason }]) => [
      labelOf(name),
      plain(before),
      plain(after),
      reason ? `${UNAVAILABLE}: ${reason}` : signed(delta),
      signed(percent),
    ])
    return [
      ...textBlock('Decision', [detail.decision, ...detail.reasons].join('\n')),
      { kind: 'table', title: 'Deltas', header: ['Metric', 'Before', 'After', 'Change', '%'], rows },
    ]
  },
}

function labelOf(name: string): string {
  return metricLabels[name] ?? name.replace(/[._]/g, ' ')
}
