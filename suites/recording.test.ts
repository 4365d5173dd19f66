import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readRuns } from '../bench/experiment/index.js'
import { packagePath } from '../bench/files/package.js'
import { runCli } from '../bench/testing/cli.js'
import { scratchFolder } from '../bench/testing/scratch.js'

// One task of a live pilot on SmolLM2-1.7B-Instruct. A change to a prompt, a tool or that task makes the replay miss:
// record it again with `run --task t02-fix-it`, and keep its results.raw.json and replies.jsonl.
const recording = packagePath('fixtures', 'recording')

test('real replies, replayed with no endpoint, measure what they measured live', async () => {
  const cwd = scratchFolder()
  expect((await runCli(['run', '--task', 't02-fix-it', '--replay', recording], { cwd })).exitCode).toBe(0)
  const measured = (folder) =>
    readRuns([folder]).records.map(({ arm, status, metrics: { wallTime: _, ...metrics }, detail }) => ({
      arm,
      status,
      metrics,
      directive: detail.directive,
      judge: detail.judge,
    }))
  const [idle, busy] = measured(recording)
  // The recording's judge was asked about an empty diff, which now earns nothing. The replay also has newer metrics.
  const unjudged = { ...idle, metrics: { ...idle.metrics, intentAccuracy: 0 }, judge: expect.anything() }
  expect(measured(join(cwd, 'results'))).toMatchObject([unjudged, busy])
})
