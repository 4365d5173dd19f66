import { join } from 'node:path'
import { expect, test } from 'vitest'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import { scratchFolder } from '../testing/scratch.js'

test("beside an arm with instructions, an arm with none does not get the fixture's own", async () => {
  const tasks = sumBench({}, { 'fixtures/sum/AGENTS.md': 'OLD-RULES' })
  const instructions = join(scratchFolder({ 'AGENTS.md': 'NEW-RULES' }), 'AGENTS.md')
  const command = `cat AGENTS.md; git diff; ${FIX}`
  const rulesSeen = async (arms, arm: string) => {
    const rig = await testRig({ tasks, arms, sandbox: 'off' })
    const record = await rig.run('sum', arm)
    expect(record).toMatchObject({ status: 'passed', detail: { changed: ['src/sum.js'] } })
    return rig.attachment(record, 'trajectory.json').match(/\w+(?=-RULES)/g)
  }
  const both = { plain: { command }, guided: { command, instructions } }
  expect(await rulesSeen(both, 'plain')).toBeNull()
  expect(await rulesSeen(both, 'guided')).toEqual(['NEW'])
  expect(await rulesSeen({ plain: { command } }, 'plain')).toEqual(['OLD'])
})
