import { expect, test } from 'vitest'
import { Fault } from '../../files/errors.js'
import { mockModel, type MockScript } from '../../model/index.js'
import { loadPool } from '../battery/pool.js'
import { applyReply, renderReply } from '../index.js'
import { EXAMPLE_VERSION } from '../prompts.js'
import { buildDataset } from './dataset.js'
import { mockTeacher } from './mock.js'

const pool = loadPool()
const chatLine = (content: string) => ({
  messages: [
    { role: 'user' as const, content },
    { role: 'assistant' as const, content: 'ok' },
  ],
})
const replayOf = (size: number) => Array.from({ length: size }, (_, index) => chatLine(`question ${index}`))

function failures(size: number, changed = {}): any[] {
  const detail = {
    schemaVersion: 1,
    model: 'm',
    format: 'udiff',
    exampleVersion: EXAMPLE_VERSION,
    pool: pool.hash,
    replies: [],
    reminders: 0,
    errorClass: 'SEMANTIC-DRIFT',
    ...changed,
  }
  return Array.from({ length: size }, (_, repeat) => ({
    suite: 'edits',
    task: 't',
    arm: 'udiff',
    repeat,
    mock: true,
    status: 'failed',
    metrics: {},
    detail,
  }))
}

function build(records: any[], replay: any[], script: MockScript = mockTeacher) {
  const teacher = mockModel(script)
  const settings = { newShare: 0.1, perFailure: 1, concurrency: 1, seed: 0, sandbox: 'auto' as const, warn: () => {} }
  return buildDataset({
    ...settings,
    records,
    replay,
    pools: [pool, { hash: 'private', tasks: [] }],
    chat: (request) => teacher.chat(request),
  })
}

test('new examples are at most a tenth, after copies and pool tasks have left the replay data', async () => {
  const leaked = chatLine(`Help: ${Object.values(pool.tasks[0].files)[0]}`)
  const { lines, manifest } = await build(
    [...failures(5), ...failures(1, { exampleVersion: 'old' })],
    [...replayOf(17), ...replayOf(3), leaked],
  )
  expect(manifest).toMatchObject({
    failures: 5,
    staleFailures: 1,
    asked: 1,
    new: 1,
    replay: 17,
    replayDropped: { duplicate: 3, 'pool-overlap': 1 },
  })
  const { messages }: any = lines[manifest.examples[0].line - 1]
  expect(messages.map(({ role }: any) => role)).toEqual(['system', 'user', 'assistant'])
  const [path, , code] = messages[1].content.split('\n')
  expect(applyReply(messages[2].content, { [path]: `${code}\n` }).outcome).toBe('strict')
})

test('only a strict, parsing, behaving and fresh example is kept', async () => {
  const code = 'export const berths = 1\n'
  const task = (changed = {}) =>
    JSON.stringify({
      path: 'quay.js',
      code,
      request: 'Build one more berth.',
      checks: [{ expression: 'berths', expected: '2' }],
      ...changed,
    })
  const edit = (value: string) =>
    renderReply('udiff', [{ path: 'quay.js', before: code, after: code.replace('1', value) }])
  const renamed = pool.tasks
    .find(({ id }) => id === 'clamp-upper')
    .files['src/clamp.js'].replace(/clamp|value|low|high/g, (name) => `my${name}`)
  const replies = [
    ['no', 'still no'],
    [task({ request: pool.tasks[0].turns[0].request })],
    [task({ code: renamed })],
    [task(), edit('2').replace('-1 ', '-7 ')],
    [task(), edit('(2')],
    [task(), edit('3')],
    [task({ checks: [{ expression: 'berths > 0', expected: 'true' }] }), edit('2')],
    [task(), edit('2')],
    [task({ request: 'Build one more berth, please.' }), edit('2')],
  ]
  const queue = replies.flat()
  const { manifest } = await build(failures(replies.length), replayOf(90), () => queue.shift())
  expect(manifest.new).toBe(1)
  expect(manifest.dropped).toEqual({
    'no-task': 1,
    'pool-overlap': 2,
    'not-strict': 1,
    'does-not-parse': 1,
    'wrong-behaviour': 1,
    'nothing-to-change': 1,
    'near-duplicate': 1,
  })
})

test('a teacher that is down is not asked again and again', async () => {
  const { manifest } = await build(failures(5), replayOf(90), () => Promise.reject(new Fault('provider', 'down')))
  expect(manifest).toMatchObject({ asked: 1, new: 0, dropped: { 'teacher-fault': 1 } })
})

test('an unknown pool, or too little replay data, stops it before the teacher is paid', async () => {
  await expect(build(failures(1, { pool: 'unknown' }), replayOf(9))).rejects.toThrow('--pool')
  await expect(build(failures(1), replayOf(8))).rejects.toThrow('has 8 usable examples, and one new example needs 9')
})

test('the teacher sees a faulty block from the bundled pool, and none from a private one', async () => {
  const shownFor = async (hash) => {
    const asked: unknown[] = []
    await build(failures(1, { pool: hash, rawBlock: 'quoted code' }), replayOf(9), (request) => {
      asked.push(request)
      return 'No task.'
    })
    return JSON.stringify(asked).includes('quoted code')
  }
  expect([await shownFor(pool.hash), await shownFor('private')]).toEqual([true, false])
})
