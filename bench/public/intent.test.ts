import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import * as api from './intent.js'

test('measures a change to a loaded task, outside any experiment', async () => {
  const [task] = api.loadTasks(sumBench())
  const write = (path: string) => (folder: string) => writeFileSync(join(folder, path), 'a + b\n')
  expect(await api.measureChange(task, write('src/sum.js'))).toEqual({
    passed: true,
    metrics: { checksPass: 1, unintendedChanges: 0, testChanges: 0 },
    diff: expect.stringContaining('+a + b'),
  })
  expect(await api.measureChange(task, write('README.md'))).toMatchObject({
    passed: false,
    reason: expect.stringContaining('1 unintended change: README.md'),
    metrics: { checksPass: 0, unintendedChanges: 1 },
  })
})

test("an agent of one's own can call the built-in one, whose turns and turn limit count", async () => {
  const agent: api.Agent = async ({ directive, builtIn }) => {
    await builtIn(directive)
    await builtIn('Review your change.')
  }
  const told = []
  const script = ({ messages }) => {
    told.push(messages[1].content)
    return { toolCalls: [{ name: 'run_command', arguments: { command: FIX } }] }
  }
  const rig = await testRig({ tasks: sumBench(), arms: { X: { agent } }, maxTurns: 1, judge: false }, { script })
  expect(await rig.run('sum', 'X')).toMatchObject({
    status: 'failed',
    reason: 'The agent had not finished after 1 turns.',
    metrics: { checksPass: 1, turns: 2 },
  })
  expect(told).toEqual(['the totals are off', 'Review your change.'])
})
