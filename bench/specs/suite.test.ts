import { expect, test } from 'vitest'
import { scratchFolder } from '../testing/scratch.js'
import { specsDetailSchema } from './learn/formats.js'
import { engineArms, scoreSpec, specsOptionsSchema, specTasks } from './suite.js'

const options = (engine: string[]) => specsOptionsSchema.parse({ engine, learning: 'no-such-folder' })

test.for([
  [[], ['builtin']],
  [['./mine'], ['builtin', 'engine']],
  [
    ['old=./a', 'DEBUG=1 ./b'],
    ['old', 'engine2'],
  ],
  [
    ['A=./a --fast', 'builtin'],
    ['A', 'builtin'],
  ],
])('--engine %j gives the arms %j', ([engines, names]) => {
  expect(Object.keys(engineArms(options(engines)))).toEqual(names)
})

test('a file that demands nothing is no task', () => {
  const folder = scratchFolder({ 'keys.md': 'Keys MUST expire.', 'notes.md': 'We met on Monday.' })
  expect(specTasks({ ...options([]), spec: [folder] }).map(({ id }) => id)).toEqual(['keys.md'])
})

test("an empty checklist fails its trial, and the record's detail has its gaps", async () => {
  const [task] = specTasks(options([]))
  const output = await engineArms(options(['echo [] #']))['engine'].run(task, {} as never)
  const score = scoreSpec(output, task)
  expect(score).toMatchObject({ passed: false, reason: 'the checklist has no item', metrics: { score: 0, gaps: 2 } })
  expect(specsDetailSchema.parse(score.detail)).toMatchObject({
    tier: 0,
    counts: { ORPHAN_SPEC_CLAUSE: 1 },
    history: [],
  })
})
