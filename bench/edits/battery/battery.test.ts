import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { applyReply, editFormats, renderReply, withChanges } from '../index.js'
import { whyWrong } from './behaviour.js'
import { classifyTrial, type ReplyNote } from './detail.js'
import { drawTasks, loadPool, referenceChanges, type EditTask } from './pool.js'

const { tasks } = loadPool()
const confinement = { sandbox: 'auto' } as const

/** The files after every turn's reference but the skipped one. */
function solved(task: EditTask, skipped = -1) {
  return task.turns.reduce(
    (files, _, turn) => (turn === skipped ? files : withChanges(files, referenceChanges(task, turn, files))),
    task.files,
  )
}

describe('the bundled pool', () => {
  test('every reference is a strict edit in every format', () => {
    expect(tasks.length).toBeGreaterThanOrEqual(60)
    for (const task of tasks) {
      let { files } = task
      for (const turn of task.turns.keys()) {
        const changes = referenceChanges(task, turn, files)
        for (const format of editFormats)
          expect(applyReply(renderReply(format, changes), files), `${task.id} ${turn}`).toMatchObject({
            outcome: 'strict',
            changes,
          })
        files = withChanges(files, changes)
      }
    }
  })

  // Each task takes two processes, so `npm test` tries a few, and EDIT_POOL=all tries them all.
  test.each(process.env.EDIT_POOL === 'all' ? tasks : drawTasks(tasks, 3, 1))(
    '$id passes with its references, and not without the last',
    async (task) => {
      expect(await whyWrong(task, solved(task), confinement)).toBeUndefined()
      expect(await whyWrong(task, solved(task, task.turns.length - 1), confinement)).toBeDefined()
    },
  )

  test('a draw follows its seed, and always holds long tasks', () => {
    const ids = (seed: number) => drawTasks(tasks, 20, seed).map(({ id }) => id)
    expect(ids(1)).toEqual(ids(1))
    expect(ids(1)).not.toEqual(ids(2))
    for (let seed = 0; seed < 20; seed++) {
      expect(new Set(ids(seed)).size).toBe(20)
      expect(ids(seed).filter((id) => id.startsWith('long-'))).toHaveLength(4)
    }
  })
})

test.each([
  ['tasks:\n  - {id: a, files: {f: x}, turns: [{request: r}]}\n', /pool.yaml:2: tasks.0: give `expect` or `check`/],
  [
    'tasks:\n  - {id: a, files: {../f: x}, turns: [{request: r}], check: {run: "true"}}\n',
    /pool.yaml:2: tasks.0.files/,
  ],
])('a faulty private pool is an error that names the place', (text, message) => {
  expect(() => loadPool(join(scratchFolder({ 'pool.yaml': text }), 'pool.yaml'))).toThrow(message)
})

test('code that exits early has not behaved, and a shell check sees its own files', async () => {
  expect(
    await whyWrong({ files: { 'f.js': '' }, expect: { x: 1 } }, { 'f.js': 'process.exit(0)' }, confinement),
  ).toMatch(/no result/)
  const task = { files: {}, check: { run: 'cmp f wanted', files: { wanted: 'right' } } }
  expect(await whyWrong(task, { f: 'right' }, confinement)).toBeUndefined()
  expect(await whyWrong(task, { f: 'wrong', wanted: 'wrong' }, confinement)).toBe('The check exited 1.')
})

const note = (turn: number, outcome: ReplyNote['outcome'], errorClass?: ReplyNote['errorClass']) => ({
  turn,
  outcome,
  errorClass,
  repairs: [],
})

test.each([
  [[note(1, 'strict')], 'right', null],
  [[note(1, 'strict')], 'wrong', 'SEMANTIC-DRIFT'],
  [[note(1, 'repaired', 'WRONG-HUNK-COUNTS')], 'right', 'WRONG-HUNK-COUNTS'],
  [
    [note(1, 'repaired', 'WRONG-HUNK-COUNTS'), note(2, 'refused', 'MALFORMED-MARKERS')],
    'unfinished',
    'MALFORMED-MARKERS',
  ],
  [[note(5, 'strict'), note(6, 'refused', 'MALFORMED-MARKERS')], 'right', 'CONTEXT-DRIFT'],
  [[note(5, 'refused', 'MALFORMED-MARKERS')], 'unfinished', 'MALFORMED-MARKERS'],
] as const)('replies %j that end %s are %s', (replies, ending, expected) => {
  expect(classifyTrial(replies, ending)).toBe(expected)
})
