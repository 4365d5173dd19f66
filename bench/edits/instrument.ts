import type { Instrument } from '../instrument/index.js'

const group = 'Diff repair:'

export const edits = {
  name: 'edits',
  commands: [
    {
      name: 'apply',
      group,
      summary: "Apply a model's edit reply to a tree",
      load: () => import('./commands/apply.js'),
    },
    {
      name: 'scorecard',
      group,
      summary: 'Render the edit-format scorecard from its evidence',
      load: () => import('./commands/scorecard.js'),
    },
    {
      name: 'dataset',
      group,
      summary: "Make training data from a run's edit failures",
      load: () => import('./commands/dataset.js'),
    },
    {
      name: 'retention',
      group,
      summary: 'Gate a tuned model against its base',
      load: () => import('./commands/retention.js'),
    },
  ],
  suite: {
    file: 'edits.suite.js',
    flags: () => import('./commands/run-flags.js'),
    ownFlags: { models: '--models', pool: '--pool', draw: '--draw' },
  },
  config: () => import('./config.js'),
  madeUnstamped: async ({ records }) => {
    const { editsDetailSchema } = await import('./battery/detail.js')
    return records.some(({ detail }) => editsDetailSchema.safeParse(detail).success)
  },
  report: async () => (await import('./report/index.js')).report,
} satisfies Instrument
