import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runCli, sharedRun } from '../testing/cli.js'
import { sampleSuite, startedTrials } from '../testing/sample-suite.js'
import { scratchFolder } from '../testing/scratch.js'

describe('a run with --stop-early', () => {
  const seen = sharedRun(async () => {
    const cwd = scratchFolder({ 's.suite.ts': sampleSuite.replace('length: 8', 'length: 18') })
    const run = await runCli(['run', 's.suite.ts', '--stop-early', '--require-better'], { cwd })
    const stored = JSON.parse(readFileSync(join(cwd, 'results/results.json'), 'utf8'))
    const analyzed = await runCli(['analyze', 'results/results.raw.json', '--json', '--out', 'again'], { cwd })
    return { run, stored, trials: startedTrials(cwd), analyzed }
  })

  test('announces its looks', async () => {
    expect((await seen()).run.stderr).toContain('it may stop early, after 6 or 12 tasks')
  })

  test('stops at the look that settles it', async () => {
    const stdout = expect.stringContaining('look 2 of 3, after 12 of 18 tasks')
    expect((await seen()).run).toMatchObject({ exitCode: 0, stdout })
  })

  test('starts no trial past the stop', async () => {
    expect((await seen()).trials).toHaveLength(24)
  })

  test('has the same figures under analyze', async () => {
    const { analyzed, stored } = await seen()
    expect(JSON.parse(analyzed.stdout)).toMatchObject(stored)
  })
})
