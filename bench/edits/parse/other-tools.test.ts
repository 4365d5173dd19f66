import { expect, test } from 'vitest'
import { applyReply, withChanges } from '../index.js'

const block = (old, next) => `<<<<<<< SEARCH\n${old}\n=======\n${next}\n>>>>>>> REPLACE\n`
const files = { 'a.py': 'x = 1\ny = 2\n' }

test.for(['source', 'code', 'pre', 'codeblock', 'sourcecode'])("an edit in Aider's <%s> fence is repaired", (tag) => {
  const fenced = (body) => `<${tag}>python\n${body}</${tag}>\n`
  const [first, second] = [block('x = 1', 'x = 3'), block('y = 2', 'y = 4')]
  for (const reply of [
    `Done.\n\na.py\n${fenced(first)}\na.py\n${fenced(second)}`,
    `${fenced(`a.py\n${first}`)}${fenced(second)}That is all.`,
    `a.py\n<${tag}>\n${first}${second}</${tag}>`.replaceAll('\n', '\r\n'),
    fenced('--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n-x = 1\n-y = 2\n+x = 3\n+y = 4\n'),
  ]) {
    const result = applyReply(reply, files)
    expect(result).toMatchObject({
      outcome: 'repaired',
      repairs: expect.arrayContaining([{ rung: 'fences', count: expect.any(Number) }]),
    })
    expect(withChanges(files, result.changes)).toEqual({ 'a.py': 'x = 3\ny = 4\n' })
  }
})

test('tags and backticks inside a block are content', () => {
  const text = '```\n<pre>\nx\n</pre>\n```'
  const result = applyReply(`new.md\n<source>\n<<<<<<< SEARCH\n=======\n${text}\n>>>>>>> REPLACE\n</source>\n`, {})
  expect(withChanges({}, result.changes)).toEqual({ 'new.md': `${text}\n` })
})

test('tags in prose open no fence', () => {
  expect(applyReply(`<code>\nx = 1</code> is old.\n\na.py\n${block('x = 1', 'x = 3')}`, files).outcome).toBe('strict')
})

test.for([
  `a.py\n<source>\n${block('x = 1', 'x = 3\n</source>')}`,
  `a.py\n<source>\n${block('x = 1', 'x = 3')}</source>\n\na.py\n<source>python\n`,
])('a tag fence that closes too soon, or is cut off, is refused: %#', (reply) => {
  expect(applyReply(reply, files).outcome).toBe('refused')
})

const source = {
  'a.py': 'class Pen(Tool):\n    def use(self):\n        return 1\n\n    def stop(self):\n        return 2\n',
}
const outcomeOf = (body) => applyReply(`*** Begin Patch\n${body}\n*** End Patch\n`, source).outcome
const update = '*** Update File: a.py\n'
const change = '-        return 1\n+        return 3'

test.for([
  ['stacked @@ lines', `${update}@@ class Pen(Tool):\n@@     def use(self):\n${change}`],
  ['a partial anchor', `${update}@@ class Pen\n${change}`],
  ['an anchor repeated as context', `${update}@@     def use(self):\n     def use(self):\n${change}`],
  ['a move with no hunk', `${update}*** Move to: b.py`],
  [
    'an anchor that an earlier hunk has passed',
    `${update}@@ class Pen(Tool):\n${change}\n@@ class Pen(Tool):\n-        return 2\n+        return 4`,
  ],
  ['an anchor closed by @@', `${update}@@ class Pen(Tool): @@\n${change}`],
  ['an anchor with no space', `${update}@@class Pen(Tool):\n${change}`],
  ['an empty first line', `\n${update}@@\n${change}`],
  ['an empty line after a new file', '*** Add File: b.py\n+x\n'],
  ['a deletion with a body', '*** Delete File: a.py\n'],
  ['a no-newline marker', '*** Add File: b.py\n+x\n\\ No newline at end of file'],
])('%s, which codex refuses, is repaired and not strict', ([, body]) => {
  expect(outcomeOf(body)).toBe('repaired')
})

test.for([
  `${update}${change}`,
  `${update}@@ def use(self):\n${change}\n`,
  `${update}*** Move to: b.py\n@@ class Pen(Tool):\n${change}`,
])('a patch that codex applies alike is strict: %#', (body) => {
  expect(outcomeOf(body)).toBe('strict')
})
