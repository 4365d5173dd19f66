import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { moveAside, requireRoom } from './folder.js'
import { MARKDOWN_MARK } from './ownership.js'

const plan = { suite: 's', tasks: [{ id: 't' }] }

test.for([
  ['results.md', '# My results\n\n| Task | Score |\n'],
  ['results.md', `A report.\n\n${MARKDOWN_MARK}\n\nMy notes on it.\n`],
  ['results.json', '{"schemaVersion": 1, "accuracy": 0.9}'],
  ['report.html', '<title>What we learnt from intentbench</title>'],
  ['results.raw.json', '{"records": [1]}'],
  ['journal.jsonl', '{"day": 1}\n'],
  ['replies.jsonl', '{"reply": "yes"}\n'],
  ['runs/s/t/seed-1/diff.patch', 'mine'],
])("a run is refused a folder with the user's %s", ([name, text]) => {
  expect(() => requireRoom(scratchFolder({ [name]: text }), [plan])).toThrow(`${name}: intentbench did not write this`)
})

test.for([
  'Nothing was measured.\n',
  'In s, b is better.\n\n## s\n\n### Per task\n\n| Task | a: passed (95% interval) |\n',
  'In s, a passes.\n\n### Aggregates (MOCK)\n\n| Mean over tasks | a |\n',
])('a report of release 0.1.0, which has no mark, is ours: %#', (text) => {
  expect(() => requireRoom(scratchFolder({ 'results.md': text }), [plan])).not.toThrow()
})

test("a run with a damaged journal moves aside with its trials' files, and without the user's", () => {
  const journal = '{"schemaVersion":1,"plans":7}\n{}\n'
  const folder = scratchFolder({ 'journal.jsonl': journal, 'runs/s/t/a-0/diff.patch': '', 'runs/mine.txt': 'mine' })
  expect(readFileSync(join(moveAside(folder), 'runs/s/t/a-0/diff.patch'), 'utf8')).toBe('')
  expect(readdirSync(join(folder, 'runs'))).toEqual(['mine.txt'])
})
