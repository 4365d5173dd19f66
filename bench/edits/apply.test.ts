import { expect, test } from 'vitest'
import { ABC, sr } from '../testing/edit-cases.js'
import { applyReply, editFormats, MAX_REPLY_BYTES, parseReply, withChanges } from './index.js'
import { canonicalExamples } from './prompts.js'

const EXAMPLE_FILE = { path: 'src/kettle.js', text: 'export function boil() {\n  return heat(90)\n}\n' }

test.each(editFormats)('the canonical example of %s is strict, and refused as any other format', (format) => {
  const files = { [EXAMPLE_FILE.path]: EXAMPLE_FILE.text }
  const outcomes = editFormats.map((asked) => applyReply(canonicalExamples[format], files, { format: asked }))
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(
    editFormats.map((asked) => (asked === format ? 'strict' : 'refused')),
  )
})

test('each rung is counted once for each block that needs it', () => {
  const result = applyReply(sr('a\n', 'A\n', '`f.py`') + sr('c\n', 'C\n'), { 'f.py': '  a\r\nb\r\n  c\r\n' })
  expect(result).toMatchObject({
    repairs: [
      { rung: 'path', count: 1 },
      { rung: 'line-endings', count: 2 },
      { rung: 'indent', count: 2 },
    ],
  })
})

test('a file that the reply deletes or moves away makes room for a new one', () => {
  const files = { a: '1\n', b: '2\n' }
  const result = applyReply(
    '*** Begin Patch\n*** Delete File: b\n*** Update File: a\n*** Move to: b\n*** Add File: a\n+3\n*** End Patch\n',
    files,
  )
  expect(withChanges(files, result.changes)).toEqual({ a: '3\n', b: '1\n' })
})

test.each([
  ['*** Add File: g\n+1\n*** Add File: g\n+2\n', 'overlap'],
  ['*** Add File: g\n+1\n*** Add File: g/h\n+2\n', 'file-exists'],
  ['*** Update File: f\n-1\n+2\n*** Delete File: f\n', 'overlap'],
])('two things for one path are refused: %j', (body, reason) => {
  expect(applyReply(`*** Begin Patch\n${body}*** End Patch\n`, { f: '1\n' })).toMatchObject({ reason })
})

test('a reply past the limit is refused unread', () => {
  expect(applyReply(sr('b\n', 'x'.repeat(MAX_REPLY_BYTES)), { 'f.py': ABC })).toMatchObject({ reason: 'too-large' })
})

test("a new file's path that may carry a diff's prefix is refused, unless it starts with ./", () => {
  const adding = (path: string) =>
    applyReply(`*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`, { 'src/f': '' })
  expect(adding('b/src/g')).toMatchObject({ reason: 'no-path' })
  expect(adding('./b/src/g')).toMatchObject({ changes: [{ path: 'b/src/g' }] })
  expect(adding('b/lib/g')).toMatchObject({ outcome: 'strict' })
})

test('parsing alone lists the edits, or refuses', () => {
  const reply = editFormats.map((format) => canonicalExamples[format]).join('\n')
  expect(parseReply(reply)).toMatchObject({ edits: editFormats.map((format) => ({ format, path: EXAMPLE_FILE.path })) })
  expect(parseReply(reply, { format: 'udiff' })).toMatchObject({ outcome: 'refused', reason: 'wrong-format' })
})

test.each([
  ['f.rs', '..'],
  ['f.pyi', 'def f(n: int = ...) -> int: ...'],
])('in %s, %j is syntax and no placeholder', (path, line) => {
  expect(applyReply(sr(ABC, `${line}\n`, path), { [path]: ABC }).outcome).toBe('strict')
  expect(applyReply(sr(ABC, `${line}\n`), { 'f.py': ABC })).toMatchObject({ reason: 'placeholder' })
})
