import { expect, test } from 'vitest'
import { commentsIn, definitionsIn, identifiersIn, languageOf, syntaxErrorsIn, withTree } from './index.js'

const outline = async (path: string, source: string) =>
  (await withTree(languageOf(path)!, source, definitionsIn)).map(
    ({ kind, name, parent, startLine, endLine }) =>
      `${kind} ${parent ? `${parent}.` : ''}${name} ${startLine}-${endLine}`,
  )

test.each([
  [
    'a.ts',
    'export const add = (a: number) =>\n  [a].map((x) => x)\nconst LIMIT = 3, fs = require("fs")\nclass Box {\n  open() { const inner = 1 }\n  shut = () => {}\n}\ninterface Shape {}',
    [
      'function add 1-2',
      'function add.null 2-2',
      'variable LIMIT 3-3',
      'class Box 4-7',
      'method Box.open 5-5',
      'method Box.shut 6-6',
      'type Shape 8-8',
    ],
  ],
  ['a.TSX', 'export function App() { return <p>hi</p> }', ['function App 1-1']],
  [
    'a.cjs',
    'exports.parse = function () {}\nmodule.exports = function main() {}\nuse({ "on-end": () => {} })',
    ['function parse 1-1', 'function main 2-2', 'function on-end 3-3'],
  ],
  [
    'a.py',
    'RATE = 2\nclass Cart:\n    @property\n    def total(self):\n        x = 1\nkey = lambda a: a\n',
    ['variable RATE 1-1', 'class Cart 2-5', 'method Cart.total 3-5', 'function key 6-6'],
  ],
  [
    'a.go',
    'package a\ntype Cart struct{}\nfunc (c Cart) Total() int { return 1 }\nconst Rate = 2\n',
    ['type Cart 2-2', 'method Total 3-3', 'variable Rate 4-4'],
  ],
  [
    'a.rs',
    'impl<T> Cart<T> {\n  fn total(&self) {}\n}\nmod tests {\n  fn works() {}\n}',
    ['class Cart 1-3', 'method Cart.total 2-2', 'module tests 4-6', 'function tests.works 5-5'],
  ],
  ['A.java', 'class Cart {\n  @Override\n  int total() { return 1; }\n}', ['class Cart 1-4', 'method Cart.total 2-3']],
  [
    'a.c',
    'struct point { int x; };\nstatic char *name(struct point p) { return 0; }\nint &Cart::total() { return n; }',
    ['class point 1-1', 'function name 2-2', 'function total 3-3'],
  ],
])('finds the definitions of %s', async (path, source, expected) => {
  expect(await outline(path, source)).toEqual(expected)
})

test('knows no language for other files', () => {
  expect(['a.rb', 'Makefile', 'ts'].map(languageOf)).toEqual([undefined, undefined, undefined])
})

test('a signature is the text before the body, on one line', async () => {
  const [typed] = await withTree('typescript', 'export function f(a: A,\r\n  b: B): C {\r\n}', definitionsIn)
  const [decorated] = await withTree('python', '@cache\ndef f(a, *, b=1):\n    # why\n    pass', definitionsIn)
  expect([typed.signature, decorated.signature]).toEqual(['export function f(a: A, b: B): C', 'def f(a, *, b=1)'])
})

test('offsets index the string, whatever characters come before', async () => {
  const source = '\uFEFFconst s = "😀é"; call(s.größe) // done'
  const identifiers = await withTree('javascript', source, identifiersIn)
  expect(identifiers.map(({ start, end }) => source.slice(start, end))).toEqual(['s', 'call', 's', 'größe'])
  expect(await withTree('javascript', source, syntaxErrorsIn)).toEqual([])
})

test('comments take in docstrings and leave out other strings', async () => {
  const comments = await withTree('python', '# top\ndef f():\n    """doc"""\n    "# no"\n', commentsIn)
  expect(comments.map(({ text, docstring }) => [text, docstring])).toEqual([
    ['# top', false],
    ['"""doc"""', true],
  ])
  expect(await withTree('rust', '/// doc\nfn f() {}', commentsIn)).toMatchObject([{ startLine: 1, endLine: 1 }])
})

test('places stray and missing tokens', async () => {
  expect(await withTree('javascript', 'ok()\nlet = = 2\n', syntaxErrorsIn)).toMatchObject([{ startLine: 2 }])
  expect(await withTree('javascript', 'function f() {\n  g()', syntaxErrorsIn)).toHaveLength(1)
})
