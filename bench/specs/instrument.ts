import type { Instrument } from '../instrument/index.js'

const group = 'Requirements and specs:'

export const specs = {
  name: 'specs',
  commands: [
    {
      name: 'checklist',
      group,
      summary: 'Turn a spec into a checklist',
      load: () => import('./commands/checklist.js'),
    },
    { name: 'fuzz', group, summary: 'Test a spec engine on generated specs', load: () => import('./commands/fuzz.js') },
    {
      name: 'learn',
      group,
      summary: "Turn a spec engine's gaps into tests and prompts",
      load: () => import('./commands/learn.js'),
    },
  ],
  suite: {
    file: 'specs.suite.js',
    flags: () => import('./commands/run-flags.js'),
    ownFlags: { engine: '--engine', spec: '--spec', learning: '--learning' },
  },
  madeUnstamped: async ({ records }) => {
    const { specsDetailSchema } = await import('./learn/formats.js')
    return records.some(({ detail }) => specsDetailSchema.safeParse(detail).success)
  },
  report: async () => (await import('./report/index.js')).report,
} satisfies Instrument
