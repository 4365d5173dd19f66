import type { Instrument } from '../instrument/index.js'

const group = 'Requirements and specs:'

export const audit = {
  name: 'audit',
  commands: [
    {
      name: 'audit',
      group,
      summary: 'Audit EARS requirements against their code',
      load: () => import('./commands/audit.js'),
    },
  ],
  suite: { file: 'audit.suite.js' },
  madeUnstamped: async ({ records }) => {
    const { auditDetailSchema } = await import('./suite/detail.js')
    return records.some(({ detail }) => auditDetailSchema.safeParse(detail).success)
  },
  report: async () => (await import('./report/index.js')).report,
} satisfies Instrument
