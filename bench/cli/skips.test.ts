import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readRuns } from '../experiment/index.js'
import { runCli } from '../testing/cli.js'
import { scratchFolder } from '../testing/scratch.js'

// One skip is known when the run is planned. The other, like a failed proof, is found just before the trials.
const suite = `import { experiment } from 'intentbench'
let begun = false
experiment('s', {
  tasks: [{ id: 'runs' }, { id: 'early' }, { id: 'late' }],
  arms: { a: () => 0 },
  beforeTrials: async () => void (begun = true),
  skip: ({ id }) => (!process.env.CURED && (id === 'early' || (id === 'late' && begun)) ? 'no tool' : undefined),
  score: () => ({ passed: true }),
})`

test('skipped tasks leave --min-pass-rate undecided, until --resume runs them', async () => {
  const cwd = scratchFolder({ 's.suite.ts': suite })
  const run = (env) => runCli(['run', 's.suite.ts', '--resume', '--min-pass-rate', '0.9'], { cwd, env })
  expect(await run({})).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('33.3%') })
  expect((await run({ CURED: '1' })).exitCode).toBe(0)
  expect(readRuns([join(cwd, 'results')]).records.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed'])
})
