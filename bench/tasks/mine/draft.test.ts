import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { loadTask } from '../format/load.js'
import { writeTask } from './draft.js'

const files = (name) => new Map([[name, { bytes: Buffer.from('ours'), executable: false }]])
const draft = {
  id: 'a',
  messy_request: 'Fix it',
  fixture: files('x'),
  hidden: files('y'),
  reference: Buffer.from('ours'),
  oracle: { allow_any_change: true },
}
const checks = [{ run: 'true' }]

test("a task's files go beside the user's folders of the same name", () => {
  const mine = { 'fixtures/a/x': 'mine', 'checks/a/z': 'mine', 'solutions/a/reference.patch': 'mine' }
  const bench = scratchFolder(mine)
  expect(loadTask(writeTask(bench, draft, checks))).toMatchObject({
    fixture: 'a-2',
    oracle: { hidden_files: 'checks/a-2' },
  })
  for (const path of Object.keys(mine)) expect(readFileSync(join(bench, path), 'utf8')).toBe('mine')
})

test('a task that is written again takes up its own folders', () => {
  const bench = scratchFolder()
  rmSync(writeTask(bench, draft, checks))
  writeTask(bench, draft, checks)
  expect(readdirSync(join(bench, 'fixtures'))).toEqual(['a'])
})
