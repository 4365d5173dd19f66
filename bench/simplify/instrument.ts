import type { Instrument } from '../instrument/index.js'

const group = 'Refactors:'

export const simplify = {
  name: 'simplify',
  commands: [
    {
      name: 'simplify',
      group,
      summary: 'Evaluate a refactor against its baseline',
      exitsOnInterrupt: true,
      load: () => import('./commands/simplify.js'),
    },
  ],
  suite: { file: 'simplify.suite.js' },
  madeUnstamped: async ({ records }) => {
    const { simplifyDetailSchema } = await import('./result.js')
    return records.some(({ detail }) => simplifyDetailSchema.safeParse(detail).success)
  },
  report: async () => (await import('./report/index.js')).report,
} satisfies Instrument
