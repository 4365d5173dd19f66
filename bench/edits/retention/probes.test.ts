import { expect, test } from 'vitest'
import { mockModel } from '../../model/index.js'
import { functionCallProbes } from './function-calls.js'
import { planningProbes } from './planning.js'
import type { Probes } from './probes.js'

test.each<Probes<any>>([functionCallProbes(), planningProbes()])(
  'there are 50 probes or more, each passed by its right reply and not by an empty one',
  async ({ tasks, whyWrong, rightReply }) => {
    expect(new Set(tasks.map(({ id }) => id)).size).toBeGreaterThanOrEqual(50)
    for (const probe of tasks) {
      expect(whyWrong(probe, await mockModel(() => rightReply(probe)).chat(probe.request)), probe.id).toBeUndefined()
      expect(whyWrong(probe, { text: '', toolCalls: [] }), probe.id).toBeDefined()
    }
  },
)

test('a call needs the right tool, types and values, in any order', () => {
  const { tasks, whyWrong } = functionCallProbes()
  const judge = (id: string, name: string, values: any) =>
    whyWrong(
      tasks.find((probe) => probe.id === id),
      { text: 'Done.', toolCalls: [{ id: '1', name, arguments: values }] },
    )
  expect(judge('delete-files-3', 'delete_files', { paths: ['blue.png', 'red.png'] })).toBeUndefined()
  expect(judge('set-timer-2', 'set_timer', { seconds: '180' })).toMatch(/arguments/)
  expect(judge('set-timer-2', 'set_alarm', { seconds: 180 })).toMatch(/not set_timer/)
  expect(judge('no-call-1', 'get_weather', {})).toMatch(/none was needed/)
  for (const { call, request } of tasks)
    expect([undefined, ...request.tools.map(({ name }) => name)]).toContain(call?.name)
})

test.each([
  ['["warm-cup", "add-leaves", "fill-kettle", "boil", "steep", "pour"]', undefined],
  ['Plan:\n```json\n["fill-kettle", "boil", "add-leaves", "steep", "warm-cup", "pour"]\n```', undefined],
  ['["boil", "fill-kettle"]', 'It does boil before fill-kettle.'],
  ['["slice-cake"]', 'The step "slice-cake" is not needed there.'],
  ['["fill-kettle", "boil"]', 'It never reaches pour.'],
])('the plan %j', (text, reason) => {
  const { tasks, whyWrong } = planningProbes()
  expect(whyWrong(tasks[0], { text, toolCalls: [] })).toBe(reason)
})
