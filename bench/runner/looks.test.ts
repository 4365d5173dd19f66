import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../testing/cli.js'
import { sampleSuite, startedTrials } from '../testing/sample-suite.js'
import { scratchFolder } from '../testing/scratch.js'

test('--stop-early runs up to the look that settles it, and a resume and analyze agree', async () => {
  const cwd = scratchFolder({ 's.suite.ts': sampleSuite.replace('length: 8', 'length: 18') })
  const run = await runCli(['run', 's.suite.ts', '--stop-early', '--require-better'], { cwd })
  expect(run.stderr).toContain('it may stop early, after 6 or 12 tasks')
  expect(run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('look 2 of 3, after 12 of 18 tasks') })
  const stored = readFileSync(join(cwd, 'results/results.json'), 'utf8')
  expect((await runCli(['run', 's.suite.ts', '--resume'], { cwd })).exitCode).toBe(0)
  expect(startedTrials(cwd)).toHaveLength(24)
  const analyzed = await runCli(['analyze', 'results/results.raw.json', '--json', '--out', 'again'], { cwd })
  expect(JSON.parse(analyzed.stdout)).toMatchObject(JSON.parse(stored))
}, 90_000)
