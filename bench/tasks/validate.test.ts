import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../testing/cli.js'
import { patchTo, sumBench } from '../testing/intent-bench.js'
import { scratchFolder } from '../testing/scratch.js'
import { loadTasks } from './format/load.js'
import { validateTask } from './validate.js'

const validate = (task, files) => validateTask(loadTasks(sumBench(task, files))[0], { sandbox: 'off' })
const misreading = 'solutions/misreading.patch'

test('a sound task is valid, and its weak evidence is noted', async () => {
  expect(await validate({ oracle: { misreading } }, { [misreading]: patchTo('a * b') })).toEqual({
    id: 'sum',
    valid: true,
    problems: [],
    notes: [expect.stringContaining('exit-code-only')],
  })
})

test.each([
  [{ checks: ['true'] }, {}, /^Doing nothing passes/],
  [{ checks: ['false'] }, {}, /^The reference does not pass. Check 1/],
  [{ must_change: ['lib'] }, {}, /^The reference does not pass. 1 unintended change: src\/sum.js/],
  [{}, { 'solutions/reference.patch': 'no patch' }, /^The reference does not apply/],
  [{ misreading }, { [misreading]: patchTo('a + b + 1') }, /^The misreading passes/],
  [{ misreading }, { [misreading]: 'no patch' }, /^The misreading does not apply/],
  [{ setup: ['exit 4'] }, {}, /^The setup command `exit 4` exited 4/],
])('%j with %j is invalid', async (oracle, files, problem) => {
  expect(await validate({ oracle }, files)).toMatchObject({ valid: false, problems: [expect.stringMatching(problem)] })
})

test('a reference that passes only once is flaky', async () => {
  const checks = [`grep -q 'a + b' src/sum.js && mkdir ${join(scratchFolder(), 'once')}`]
  expect((await validate({ oracle: { checks } })).problems).toEqual([expect.stringContaining('flaky')])
})

test('a runner that is missing is no miss, whatever makes way for it', async () => {
  const { problems } = await validate({ oracle: { checks: ['rm -f old.js; cd src && no-such-runner'] } })
  expect(problems).toEqual([expect.stringContaining('a check needs no-such-runner')])
})

test('a task that cannot run here is neither valid nor invalid', async () => {
  expect(await validate({ requires: ['no-such-program'] })).toMatchObject({ valid: null, problems: [] })
})

test.each([
  [0, {}, true],
  [1, { checks: ['true'] }, false],
  [2, { checks: [] }, false],
])('the command exits %i and prints one JSON value', async (exitCode, oracle, valid) => {
  const result = await runCli(['validate', '--tasks', sumBench({ oracle }), '--json', '--sandbox', 'off'])
  expect(result.exitCode).toBe(exitCode)
  expect(JSON.parse(result.stdout)).toMatchObject({ tasks: [{ id: 'sum', valid }] })
  expect(result.stderr.match(/unconfined/g)).toHaveLength(1)
})
