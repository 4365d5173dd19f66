import type { Instrument } from '../instrument/index.js'

export const intent = {
  name: 'intent',
  commands: [],
  suite: {
    file: 'intent.suite.js',
    flags: () => import('./commands/run-flags.js'),
    ownFlags: { pilot: '--pilot', tasks: '--tasks', tag: '--tag', check: '--check', arm: '--arm or --agent' },
    alsoSelectedBy: ['full', 'task'],
  },
  config: () => import('./config.js'),
  // Its detail needs only a `request`, and the original raw format has none, so the metrics are the evidence.
  madeUnstamped: ({ plans, records }) =>
    [...plans, ...records].some(({ metrics }) => 'checksPass' in metrics && 'unintendedChanges' in metrics),
  report: async () => (await import('./report/index.js')).report,
} satisfies Instrument
