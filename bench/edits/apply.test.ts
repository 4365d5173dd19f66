import { describe, expect, test } from 'vitest'
import { applyReply, canonicalExamples, editFormats, MAX_REPLY_BYTES, withChanges } from './index.js'
import { EXAMPLE_FILE } from './prompts.js'

const F = '```'
const block = (old: string, fresh: string) => `<<<<<<< SEARCH\n${old}=======\n${fresh}>>>>>>> REPLACE\n`
const sr = (old: string, fresh: string, path = 'f.py') => `${path}\n${F}\n${block(old, fresh)}${F}\n`
const bare = (hunks: string) => `--- a/f.py\n+++ b/f.py\n${hunks}`
const ud = (hunks: string) => `${F}diff\n${bare(hunks)}${F}\n`
const ap = (hunks: string) => `*** Begin Patch\n*** Update File: f.py\n${hunks}*** End Patch\n`
const ABC = 'a\nb\nc\n'
const TWINS = 'def a():\n    x()\n    return 1\n\ndef b():\n    x()\n    return 1\n'

/** A name, the file, the reply, and either the rungs with the new text or the reason for the refusal. */
type Case = [string, string, string, string, string?]

const cases: Record<string, Case[]> = {
  markers: [
    ['no fence at all', ABC, `f.py\n${block('b\n', 'B\n')}`, '', 'a\nB\nc\n'],
    ['two blocks in one fence', ABC, `f.py\n${F}\n${block('a\n', 'A\n')}${block('c\n', 'C\n')}${F}\n`, '', 'A\nb\nC\n'],
    [
      'lower case and trailing space',
      ABC,
      'f.py\n<<<<<<< search \nb\n======= \nB\n>>>>>>> replace\n',
      'markers',
      'a\nB\nc\n',
    ],
    [
      'a closer with no word',
      ABC,
      `f.py\n${F}\n<<<<<<< SEARCH\nb\n=======\nB\n>>>>>>>\n${F}\n`,
      'markers',
      'a\nB\nc\n',
    ],
    [
      'a closer glued to the code',
      ABC,
      `f.py\n${F}\n<<<<<<< SEARCH\nb\n=======\nB>>>>>>> REPLACE\n${F}\n`,
      'malformed',
    ],
    [
      'a first block with no closer',
      ABC,
      sr('a\n', 'A\n').replace('>>>>>>> REPLACE\n', '') + sr('c\n', 'C\n'),
      'markers',
      'A\nb\nC\n',
    ],
    [
      'no closer and no fence before the next block',
      ABC,
      `f.py\n<<<<<<< SEARCH\na\n=======\nA\nf.py\n${block('c\n', 'C\n')}`,
      'cut-off',
    ],
    [
      'no closer in a file that has fences',
      `a\n${F}\n`,
      `f.py\n${F}\n<<<<<<< SEARCH\na\n=======\nA\n${F}\nmore\n`,
      'cut-off',
    ],
    [
      'a garbled block beside a good one',
      ABC,
      `${sr('a\n', 'A\n')}f.py\n${F}\n<<<<<<< OLD\nc\n=======\nC\n>>>>>>> NEW\n${F}\n`,
      'malformed',
    ],
    [
      'a whole block as content',
      ABC,
      `f.py\n${F}\n${block('b\n', block('x\n', 'y\n'))}${F}\n`,
      '',
      `a\n${block('x\n', 'y\n')}c\n`,
    ],
    [
      'an underline as long as the divider',
      'Install\n=======\nold\n',
      sr('Install\n=======\nold\n', 'Install\n=======\nnew\n'),
      'markers',
      'Install\n=======\nnew\n',
    ],
    [
      'a quoted underline before a short divider',
      'Install\n=======\nold\n',
      'f.py\n<<<<<<< SEARCH\nInstall\n=======\nold\n======\nnew\n>>>>>>> REPLACE\n',
      'rival-dividers',
    ],
    ['blank padding on both sides', ABC, sr('\nb\n\n', '\nB\n\n'), 'markers', 'a\nB\nc\n'],
    ['a patch with no first line', ABC, ap('-b\n+B\n').replace('*** Begin Patch\n', ''), 'markers', 'a\nB\nc\n'],
    [
      'a fence in place of the last line',
      ABC,
      `${F}\n${ap('-b\n+B\n').replace('*** End Patch', F)}`,
      'markers',
      'a\nB\nc\n',
    ],
    [
      'a hunk with no header beside a good diff',
      ABC,
      `${ud('@@ -1 +1 @@\n-a\n+A\n')}${F}diff\n-c\n+C\n${F}\n`,
      'malformed',
    ],
  ],
  paths: [
    ['a heading', ABC, sr('b\n', 'B\n', '### File: `f.py`'), 'path', 'a\nB\nc\n'],
    ['a bold label', ABC, sr('b\n', 'B\n', '**File:** f.py'), 'path', 'a\nB\nc\n'],
    ['a sentence', ABC, sr('b\n', 'B\n', 'In `f.py`, change this:'), 'path', 'a\nB\nc\n'],
    ['inside the fence', ABC, `${F}python\nf.py\n${block('b\n', 'B\n')}${F}\n`, 'path', 'a\nB\nc\n'],
    ['on the fence', ABC, `Here:\n${F}python:f.py\n${block('b\n', 'B\n')}${F}\n`, 'path', 'a\nB\nc\n'],
    ['a leading dot', ABC, sr('b\n', 'B\n', './f.py'), 'path', 'a\nB\nc\n'],
    ['taken from the block before', ABC, sr('a\n', 'A\n') + sr('c\n', 'C\n', 'And then:'), 'path', 'A\nb\nC\n'],
    ['not taken over another name', ABC, sr('a\n', 'A\n') + sr('c\n', 'C\n', 'Now g.py needs it too:'), 'no-path'],
    ['none', ABC, `${F}\n${block('b\n', 'B\n')}${F}\n`, 'no-path'],
    ['a sentence for a new file', ABC, sr('', 'x\n', 'Create the file g.py'), 'no-path'],
    ['absolute', ABC, sr('b\n', 'B\n', '/f.py'), 'unsafe-path'],
    ['into .git', ABC, sr('', 'x\n', 'sub/.GIT/config'), 'unsafe-path'],
    ['through a file', ABC, sr('', 'x\n', 'f.py/g.py'), 'unsafe-path'],
    ['two names and no rename', ABC, ud('@@ -2 +2 @@\n-b\n+B\n').replace('b/f.py', 'b/g.py'), 'malformed'],
    [
      'a time stamp',
      ABC,
      bare('@@ -2 +2 @@\n-b\n+B\n').replaceAll('f.py', 'f.py\t2020-01-01 10:00:00'),
      '',
      'a\nB\nc\n',
    ],
  ],
  reasoning: [
    ['a closing tag alone', ABC, `${sr('a\n', 'A\n')}No.\n</think>\n${sr('c\n', 'C\n')}`, '', 'a\nb\nC\n'],
    ['never closed', ABC, `<think>\n${sr('a\n', 'A\n')}`, 'think-only'],
    ['an answer on the closing line', ABC, `<think>\nhm</think>${sr('c\n', 'C\n')}`, '', 'a\nb\nC\n'],
    ['opened in mid-line', ABC, `Well <think>try\n${sr('a\n', 'A\n')}</think>\nNo.\n`, 'think-only'],
    [
      'mentioned in prose',
      ABC,
      `I add the <think> tag.\n${sr('a\n', '<think>\n')}Then \`</think>\` ends it.\n`,
      '',
      '<think>\nb\nc\n',
    ],
    [
      'a draft that holds the closing tag',
      ABC,
      `<think>\n${sr('a\n', '</think>\n')}${sr('b\n', 'B\n')}</think>\n${sr('c\n', 'C\n')}`,
      '',
      'a\nb\nC\n',
    ],
  ],
  'cut off': [
    ['in the opener of a second block', ABC, `${sr('a\n', 'A\n')}f.py\n${F}\n<<<<<<< SEA`, 'malformed'],
    ['after the fence of a second block', ABC, `${sr('a\n', 'A\n')}f.py\n${F}py\n`, 'cut-off'],
    ['after the path of a second block', ABC, `${sr('a\n', 'A\n')}\ng.py\n`, 'cut-off'],
    ['in the last counted line', ABC, `${F}diff\n${bare('@@ -2 +2 @@\n-b\n+B(1,')}`, 'cut-off'],
    ['between lines, with no fence', ABC, bare('@@ -1,3 +1,3 @@\n a\n-b\n'), 'cut-off'],
    [
      'in the header of a second file',
      ABC,
      `${F}diff\n${bare('@@ -2 +2 @@\n-b\n+B\n')}diff --git a/g b/g\n`,
      'cut-off',
    ],
    ['only the fence is missing', ABC, `${F}diff\n${bare('@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n')}`, 'fences', 'a\nB\nc\n'],
  ],
  hunks: [
    ['counts too high', ABC, ud('@@ -1,9 +1,9 @@\n a\n-b\n+B\n c\n'), 'hunk-arithmetic', 'a\nB\nc\n'],
    ['a list after a diff with no fence', ABC, `${bare('@@ -2 +2 @@\n-b\n+B\n')}\n- one\n+ two\n`, '', 'a\nB\nc\n'],
    ['a list item that touches such a diff', ABC, `${bare('@@ -2 +2 @@\n-b\n+B\n')}+ two\n`, 'wrong-numbers'],
    ['an insertion by number', ABC, ud('@@ -1,0 +2 @@\n+x\n'), '', 'a\nx\nb\nc\n'],
    ['an insertion whose numbers disagree', ABC, ud('@@ -2,0 +2 @@\n+x\n'), 'wrong-numbers'],
    ['a creation over content', ABC, ud('@@ -0,0 +1 @@\n+x\n'), 'wrong-numbers'],
    [
      'a number beside one that is wrong',
      'x\nx\ny\nz\n',
      ud('@@ -1 +1 @@\n-x\n+X\n@@ -9 +9 @@\n-z\n+Z\n'),
      'wrong-numbers',
    ],
    ['a near copy at the line, an exact one elsewhere', '  x\ny\nx\n', ud('@@ -1 +1 @@\n-x\n+X\n'), 'wrong-numbers'],
    ['the same block twice', ABC, sr('b\n', 'B\n') + sr('b\n', 'B\n'), 'overlap'],
    ['a block that quotes the new text of another', ABC, sr('a\n', 'x\n') + sr('x\n', 'y\n'), 'no-match'],
    ['a block whose new text is the old text of another', ABC, sr('a\n', 'b\n') + sr('b\n', 'z\n'), '', 'b\nz\nc\n'],
    ['part of a line', 'total = 1\n', sr('= 1\n', '= 2\n'), 'no-match'],
    ['an added line that lost its sign', ABC, ud('@@ -1,2 +1,4 @@\n a\n+x\ny\n b\n'), 'no-match'],
    ['a gap that may be added or context', 'a\n\nb\n', ap('@@\n a\n+x\n\n+y\n'), 'malformed'],
    ['context that lost its sign and looks added', 'a\n+ b\n', ap('@@\n-a\n+A\n+ b\n'), 'malformed'],
    ['a deletion of part of the file', ABC, `--- a/f.py\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-a\n-b\n`, 'no-match'],
    ['a mode change', ABC, 'diff --git a/f.py b/f.py\nold mode 100644\nnew mode 100755\n', 'unsupported'],
  ],
  anchors: [
    ['the first of two', TWINS, ap('@@ def a():\n-    return 1\n+    return 2\n'), '', TWINS.replace('1', '2')],
    ['the second of two', TWINS, ap('@@ def b\n-    return 1\n+    return 2\n'), '', TWINS.replace(/1\n$/, '2\n')],
    [
      'repeated as context',
      TWINS,
      ap('@@ def b():\n def b():\n-    x()\n+    y()\n'),
      '',
      TWINS.replace(/x(?=.*\n.*\n$)/, 'y'),
    ],
    ['two copies under one', 'def a():\n    x()\n    x()\n', ap('@@ def a():\n-    x()\n+    y()\n'), 'ambiguous'],
    [
      'the text is in another function',
      'def a():\n    x()\ndef b():\n    y()\n',
      ap('@@ def a():\n-    y()\n+    z()\n'),
      'no-location',
    ],
    [
      'stacked',
      'class A:\n  def f():\n    1\nclass B:\n  def f():\n    1\n',
      ap('@@ class B:\n@@   def f():\n-    1\n+    2\n'),
      '',
      'class A:\n  def f():\n    1\nclass B:\n  def f():\n    2\n',
    ],
    ['a section', '[a]\nn=1\n[b]\nn=1\n', ap('@@ [a]\n-n=1\n+n=2\n'), '', '[a]\nn=2\n[b]\nn=1\n'],
    ['the end of the file', 'x\ny\nx\n', ap('@@\n-x\n+z\n*** End of File\n'), '', 'x\ny\nz\n'],
    ['none, for two copies', TWINS, ap('@@\n-    x()\n+    y()\n'), 'ambiguous'],
  ],
  'white space': [
    ['an exact copy beats a near one', 'x\n  x\n', sr('x\n', 'y\n'), '', 'y\n  x\n'],
    ['kept lines keep their trailing space', 'a  \nb\n', sr('a\nb\n', 'a\nB\n'), 'trailing-space', 'a  \nB\n'],
    ['no-break spaces are no indent', 'if x:\n  a()\n', sr('\u00a0\u00a0a()\n', '\u00a0\u00a0b()\n'), 'no-match'],
    ['inner space is content', 'a  b\n', sr('a b\n', 'c\n'), 'no-match'],
    [
      'indented context that lost its sign',
      'if x:\n    a()\n    b()\n',
      ap('@@\n    a()\n+    c()\n    b()\n'),
      'context-prefix',
      'if x:\n    a()\n    c()\n    b()\n',
    ],
    ['only the old text lost its indent', 'if x:\n    a()\n', sr('a()\n', '    b()\n'), 'no-match'],
    ['only the first lines lost their indent', 'if x:\n    a()\n', sr('a()\n', 'a()\n    b()\n'), 'no-match'],
    [
      'a new body under a shifted line',
      'if x:\n    a()\n',
      sr('a()\n', 'if y:\n    a()\n'),
      'indent',
      'if x:\n    if y:\n        a()\n',
    ],
    ['two spaces for four, with a new depth', 'if x:\n    a()\n', sr('  a()\n', '  if y:\n    a()\n'), 'no-match'],
    [
      'a new depth in a file of tabs',
      'f {\n\ta\n}\n',
      sr('    a\n', '    g {\n        a\n    }\n'),
      'tabs',
      'f {\n\tg {\n\t\ta\n\t}\n}\n',
    ],
    [
      'no indent, and a new depth, in a file of tabs',
      'f {\n\ta\n}\n',
      sr('a\n', 'g {\n    a\n}\n'),
      'tabs',
      'f {\n\tg {\n\t\ta\n\t}\n}\n',
    ],
    ['a tab gutter', ABC, sr('     2\tb\n', '     2\tB\n'), 'gutter', 'a\nB\nc\n'],
    ['a gutter on the old text only', ABC, sr('2: b\n', 'B\n'), 'gutter', 'a\nB\nc\n'],
    ['a gutter on the new text only', ABC, sr('b\n', '2 | B\n'), 'malformed'],
    ['a gutter that the file contradicts', ABC, sr('3 | b\n', '3 | B\n'), 'no-match'],
    ['a diff that converts line endings', 'a\r\nb\r\n', ud('@@ -1,2 +1,2 @@\n-a\r\n+a\n b\r\n'), '', 'a\nb\r\n'],
    ['a BOM that hides a second copy', '\uFEFFx\nx\n', sr('x\n', 'y\n'), 'ambiguous'],
    ['a BOM before the reply', ABC, `\uFEFF${sr('b\n', 'B\n')}`, 'bom', 'a\nB\nc\n'],
    [
      'a diff that drops the final newline',
      ABC,
      ud('@@ -3 +3 @@\n-c\n+c\n\\ No newline at end of file\n'),
      '',
      'a\nb\nc',
    ],
    ['a diff that overlooks the missing newline', 'a\nb', ud('@@ -2 +2 @@\n-b\n+B\n'), 'line-endings', 'a\nB'],
    ['an unterminated last line removed', 'a\nb', sr('b\n', ''), '', 'a\n'],
  ],
  'found by generated cases': [
    [
      'a diff that gives a lone unterminated line CRLF',
      'a',
      ud('@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\r\n+b\r\n'),
      '',
      'a\r\nb\r\n',
    ],
    [
      'spaces in a hunk that cannot show them, beside one that does',
      'a\nb\n\tc\n',
      ap('@@\n a\n+    x\n@@\n-    c\n+    d\n'),
      'no-match',
    ],
    ['blank old text beside a shifted hunk', '    a\n\n    b\n', sr('a\n', 'x\n') + sr('\n', '\ny\n'), 'no-match'],
    [
      'a shift and tabs at once, seen at one depth',
      '\t\t\ta\n',
      ap('@@\n                 a\n+        x\n'),
      'no-match',
    ],
  ],
  placeholders: [
    ...[
      '// ... existing code ...',
      '...',
      '# rest of the method',
      '/* unchanged */',
      '# (same as before)',
      '// …',
      '[remaining lines omitted]',
      '# existing logic here',
      'def g(): ...',
      '{/* ... other props ... */}',
      '// ... keep the loop',
      'pass  # rest unchanged',
      '# TODO: rest of the implementation',
      '// Other methods remain the same.',
    ].map((line): Case => [line, ABC, sr(ABC, `a\n${line}\n`), 'placeholder']),
    ...[
      'f(...rest)',
      '...others,',
      'print("Loading...")',
      '# keep the total small',
      '# wait for the rest of the batch',
      '[...items]',
    ].map((line): Case => [line, ABC, sr('b\n', `${line}\n`), '', `a\n${line}\nc\n`]),
    [
      'one that the file already had',
      '# ... existing code ...\nb\n',
      sr('# ... existing code ...\nb\n', '# ... existing code ...\nB\n'),
      '',
      '# ... existing code ...\nB\n',
    ],
    ['dots in place of pass', 'def f():\n    pass\n', sr('    pass\n', '    ...\n'), '', 'def f():\n    ...\n'],
  ],
}

describe.each(Object.entries(cases))('%s', (_group, rows) => {
  test.each(rows)('%s', (_name, file, reply, expected, after) => {
    const result = applyReply(reply, { 'f.py': file })
    if (result.outcome === 'refused')
      return expect([result.reason, after], result.message).toEqual([expected, undefined])
    expect([result.repairs.map(({ rung }) => rung).join(), result.changes[0]?.after]).toEqual([expected, after])
    expect(result.outcome).toBe(expected === '' ? 'strict' : 'repaired')
  })
})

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
  expect(result.outcome === 'strict' && withChanges(files, result.changes)).toEqual({ a: '3\n', b: '1\n' })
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
