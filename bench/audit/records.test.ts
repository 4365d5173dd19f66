import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../testing/scratch.js'
import { recordMark, saveRecord, saveTest } from './records.js'

test("a record goes beside the user's own", () => {
  const stem = 'docs/arrows/_experiments/bidirectional-differential/cart/X-1'
  const root = scratchFolder({ 'docs/arrows/index.yaml': 'arrows:\n', [`${stem}.md`]: 'mine' })
  expect(saveRecord(root, { id: 'X-1', segment: 'cart', spec: {} }, recordMark(false))).toBe(`${stem}.intentbench.md`)
  expect(readFileSync(join(root, `${stem}.md`), 'utf8')).toBe('mine')
})

test("the user's test is neither replaced nor removed", () => {
  const file = 'generated/audit/X-1.audit.py'
  const root = scratchFolder({ [file]: 'mine' })
  const audit = { id: 'X-1', execution: { status: 'executed' } }
  expect(() => saveTest(root, audit, { file, contents: { [file]: 'ours' } })).toThrow('did not write this')
  saveTest(root, audit, null)
  expect(readFileSync(join(root, file), 'utf8')).toBe('mine')
})

test('a generated test is replaced until the user edits it', () => {
  const [root, file] = [scratchFolder(), 'generated/audit/X-1.audit.py']
  const audit = { id: 'X-1', execution: { status: 'executed' } }
  const save = (body) =>
    saveTest(root, audit, { file, contents: { [file]: `# Written by \`intentbench audit\`.\n${body}\n` } })
  save('first')
  save('second')
  appendFileSync(join(root, file), 'mine')
  save('third')
  saveTest(root, audit, null)
  expect(readFileSync(join(root, file), 'utf8')).toMatch(/\nsecond\nmine$/)
})
