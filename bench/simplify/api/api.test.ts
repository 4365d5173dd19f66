import { describe, expect, test } from 'vitest'
import { snapshotsOf, type Texts } from '../../testing/snapshots.js'
import { analyzer } from '../metrics/analysis.js'
import { compareApi } from './compare.js'

async function changes(before: Texts, after: Texts) {
  const api = await compareApi(snapshotsOf(before, after), analyzer())
  expect(api.unread).toEqual([])
  return api.changes.map(
    ({ name, change, internal, unsure }) =>
      `${unsure ? '(unsure) ' : ''}${internal ? '(internal) ' : ''}${name} ${change}`,
  )
}

describe('Python', () => {
  test.each([
    ['a, pred=bool', 'a, predicate=bool', ['has a parameter pred that was renamed to predicate']],
    ['*, key: int = 1', '*, by: int = 1', ['has a parameter key that was renamed to by']],
    ['a, /, *args, **kw', 'b, /, *rest, **more', []],
    ['a, b=1', 'a, *, b=1', ['has a parameter b that became keyword-only']],
    ['a=1', 'a', ['has a parameter a that lost its default']],
    ['a=1', 'a=2', ['has a parameter a that now defaults to 2, not 1']],
    ["a='x'", 'a="x", b=None', []],
    ['a, b', 'a', ['lost its parameter b']],
    ['a', 'a, *, b', ['has a new required parameter b']],
    ['a, b', 'b, a', ['has a parameter a that changed its position', 'has a parameter b that changed its position']],
  ])('(%s) to (%s)', async (before, after, expected) => {
    const found = await changes({ 'm.py': `def f(${before}): pass` }, { 'm.py': `def f(${after}): pass` })
    expect(found).toEqual(expected.map((change) => `f ${change}`))
  })

  const data = (body: string) => `@dataclass\nclass A:\n ${body}`
  test.each([
    [
      data('a: int = 3\n b: int = 10'),
      data('b: int = 10\n a: int = 3'),
      'A.__init__ has a parameter a that changed its position',
    ],
    [data('a: int = field(default=3)'), data('a: int = field()'), 'A.__init__ has a parameter a that lost its default'],
    [
      'class A(NamedTuple):\n a: int',
      'class A(NamedTuple):\n a: int\n b: int',
      'A.__init__ has a new required parameter b',
    ],
    ['class A(ValueError): pass', 'class A(Exception): pass', 'A no longer inherits from ValueError'],
    ['LIMIT = 10', 'LIMIT = 20', 'LIMIT is now 20, not 10'],
    [
      'class A:\n def n(self): pass',
      'class A:\n @property\n def n(self): pass',
      'A.n was a function, and is now a plain attribute',
    ],
    ['class A:\n def __init__(self): self.n = 1', 'class A:\n def __init__(self): self._n = 1', 'A.n was removed'],
  ])('%j to %j breaks', async (before, after, change) => {
    expect(await changes({ 'm.py': before }, { 'm.py': after })).toContain(change)
  })

  test.each([
    ['class A:\n def __init__(self, a, b=1): self.a, self.b = a, b', data('a: int\n b: int = 1')],
    [data('a: int'), data('a: int\n seen: list = field(init=False)\n N: ClassVar[int]')],
    [data('a: int\n b: int'), '@dataclass\nclass _B:\n a: int\n@dataclass\nclass A(_B):\n b: int'],
    ['class A(ValueError, object): pass', 'class _B(ValueError): pass\nclass A(_B): pass'],
    ['class A(Mapping):\n def get(self, key): pass', 'class A(Mapping): pass'],
    ['class A:\n def run(self): self.last = 1', 'class A:\n def run(self): pass'],
    ["T = TypeVar('T')\nLIMIT = 1000", 'LIMIT = 1_000'],
    ['if a: N = 1\nelse: N = 2', 'if not a: N = 2\nelse: N = 1'],
    ['class A(Exception): pass', 'class A(ValueError): pass'],
    ['def f(a): pass', 'f = partial(_g, 1)'],
  ])('%j to %j is kept', async (before, after) => {
    expect(await changes({ 'm.py': before }, { 'm.py': after })).toEqual([])
  })

  test('a stub may go only with its module, or once the module has the types', async () => {
    const before = { 'p/m.py': 'def f(a): pass', 'p/m.pyi': 'def f(a: int) -> None: ...' }
    expect(await changes(before, { 'p/m.pyi': null })).toEqual(['the types were deleted, but not their module'])
    expect(await changes(before, { 'p/m.pyi': '' })).toEqual(['f was removed'])
    expect(await changes(before, { 'p/m.pyi': null, 'p/m.py': 'def f(a: int) -> None: pass' })).toEqual([])
  })

  test('follows a function that moved behind an import', async () => {
    const before = { 'p/__init__.py': 'from .a import *', 'p/a.py': 'import os\ndef f(x): pass\ndef _g(): pass' }
    const moved = { 'p/a.py': 'from p._impl import f', 'p/__init__.py': 'from .a import f' }
    expect(await changes(before, { ...moved, 'p/_impl.py': 'def f(x): pass' })).toEqual([])
    expect(await changes(before, { ...moved, 'p/_impl.py': 'def f(y): pass' })).toEqual([
      'f has a parameter x that was renamed to y',
    ])
  })

  test('lets __all__ decide', async () => {
    const body = '\ndef f(): pass\ndef g(): pass'
    const before = { 'm.py': `__all__ = ['f']\n__all__ += ['g']${body}\ndef h(): pass` }
    expect(await changes(before, { 'm.py': `__all__ = ['f']${body}` })).toEqual(['g is no longer in __all__'])
  })

  test('compares methods, inherited ones too', async () => {
    const before =
      'class A:\n def __init__(self, n): pass\n def up(self): pass\n def gone(self): pass\n def _own(self): pass'
    const after = 'class _B:\n def up(this): pass\nclass A(_B):\n def __init__(self, size): pass'
    expect(await changes({ 'm.py': before }, { 'm.py': after })).toEqual([
      'A.__init__ has a parameter n that was renamed to size',
      'A.gone was removed',
    ])
  })
})

describe('JavaScript and TypeScript', () => {
  test.each([
    ['export const a = 1, b = 2', 'export const a = 1', ['b']],
    ['export function a(x) {}', 'const b = (y) => {}\nexport { b as a }', []],
    ['export default class { m() {} }', 'export default class { private m() {} }', ['default.m']],
    ['export interface A {}\nexport enum E { X, Y }', 'export enum E { X }', ['A', 'E.Y']],
    ['exports.a = a\nmodule.exports.b = b', 'module.exports = { a }', ['b']],
    ['const api = { a, b() {} }\nmodule.exports = api', 'module.exports = { a, b: 1 }', []],
    [
      'function f() {}\nf.a = 1\nf.prototype.m = m\nmodule.exports = f',
      'module.exports = class {}',
      ['default.m', 'a'],
    ],
    ['export const a = 1', "export * from './vendor/v.js'", []],
  ])('%j to %j', async (before, after, removed) => {
    const found = await changes({ 'm.ts': before }, { 'm.ts': after, 'vendor/v.js': 'export const a = 1' })
    expect(found).toEqual(removed.map((name) => `${name} was removed`))
  })

  const fn = (signature: string) => `export function f${signature} {}`
  test.each([
    [fn('(a: string | number)'), fn('(a: string)'), 'f has a parameter a of another type'],
    [fn('(a?: number)'), fn('(a: number)'), 'f has a parameter a that is no longer optional'],
    [fn('(a: number, b = 1)'), fn('(a: number)'), 'f lost its parameter b'],
    [fn('()'), 'export const f = (a: number) => 1', 'f has a new required parameter a'],
    [fn('(): string'), fn('(): string | null'), 'f returns another type'],
    [
      `type O = { a?: 1 }\n${fn('(o: O)')}`,
      `type O = { a: 1 }\n${fn('(o: O)')}`,
      'f has a parameter o of another type',
    ],
    [
      `export function f(a: 1): 1\nexport function f(a: 2): 1\n${fn('(a)')}`,
      fn('(a: 1): 1'),
      'f has a parameter a of another type',
    ],
    ['export interface A { a: 1; b?: 2 }', 'export interface A { a: 1 }', 'A is another type'],
    [
      'export class A { constructor(a: 1) {} }',
      'export class A { constructor(a: 2) {} }',
      'A.constructor has a parameter a of another type',
    ],
    [fn('(a: Pick<B, "x">)'), fn('(a: Omit<B, "y">)'), '(unsure) f has a parameter a of another type'],
  ])('%j to %j breaks', async (before, after, change) => {
    expect(await changes({ 'm.ts': before }, { 'm.ts': after })).toEqual([change])
  })

  test.each([
    [fn('(a: string)'), fn('(text: number | string, more = 1)')],
    [fn('(a: Array<string>)'), fn('(a: readonly string[])')],
    [fn('(a: number | undefined)'), fn('(a?: number)')],
    [fn('(): string | null'), fn("(): 'a'")],
    [fn('(a: number): number'), 'export const f = (a: number) => a'],
    [fn('<T>(a: Set<T>, each: (item: T) => void): T'), fn('<U>(a: Set<U>, each: (one: U) => void): U')],
    [fn("(o: { a: 'x'; b?: boolean })"), `interface O { b?: boolean, a: "x" }\n${fn('(o: O)')}`],
    ['export interface A { a: 1; next: A }', 'interface B { a: 1 }\nexport interface A extends B { next: A; c?: 3 }'],
    [fn('(): string'), fn('(): any')],
    ['export type A = { a: 1 }', 'export interface A { a: 1 }'],
    ['export class A { m(a: 1) {} }', 'export class A { m = (a: number) => {} }'],
  ])('%j to %j is kept', async (before, after) => {
    expect(await changes({ 'm.ts': before }, { 'm.ts': after })).toEqual([])
  })

  test.each(["export * as text from './text.js'", "import * as text from './text.js'\nexport { text }"])(
    '%j offers the members of that module',
    async (index) => {
      const before = {
        'package.json': '{"exports": "./index.js"}',
        'index.js': index,
        'text.js': 'export const trim = 1, pad = 2',
      }
      expect(await changes(before, { 'text.js': 'export const trim = 1' })).toContain('text.pad was removed')
      expect(await changes(before, { 'text.js': 'const pad = 2, trim = 1\nexport { pad, trim }' })).toEqual([])
    },
  )

  describe('package.json', () => {
    const offering = (exports: object) => ({ 'package.json': JSON.stringify({ exports }) })
    const before = {
      ...offering({ '.': './dist/index.js', './a': './a.js' }),
      'src/index.ts': '',
      'a.js': 'export const a = 1',
    }

    test.each([
      [{ '.': './dist/index.js', './a': './b.js' }, 'the entry ./a points at b.js, which is missing'],
      [{ '.': './dist/main.js', './a': './a.js' }, 'the entry . points at dist/main.js, which is missing'],
      [{ '.': './dist/index.js' }, 'the entry ./a was removed'],
    ])('%j breaks', async (exports, change) => expect(await changes(before, offering(exports))).toEqual([change]))

    test.each([
      [
        { '.': './dist/index.js', './a': './b.js' },
        { 'a.js': null, 'b.js': 'export const a = 1' },
      ],
      [{ '.': { types: './dist/index.d.ts', default: './dist/index.mjs' }, './a': './a.js' }, {}],
      [{ '.': './dist/index.js', './*': './*.js' }, {}],
    ])('%j is kept', async (exports, edits) =>
      expect(await changes(before, { ...offering(exports), ...edits })).toEqual([]),
    )
  })

  test.each([
    [{ './*': './*' }, ['(internal) a was removed']],
    [{ './*': './dist/*.js' }, ['a was removed']],
  ])('the pattern %j offers only what is published', async (patterns, expected) => {
    const manifest = JSON.stringify({ files: ['dist'], exports: { '.': './dist/index.js', ...patterns } })
    const before = { 'package.json': manifest, 'src/index.ts': '', 'src/a.ts': 'export const a = 1' }
    expect(await changes(before, { 'src/a.ts': '' })).toEqual(expected)
  })

  test('tells the entry points of a package from its inner modules', async () => {
    const before = {
      'package.json': '{"main": "dist/index.js"}',
      'src/index.ts': "export * from './a.js'",
      'src/a.ts': 'export const a = 1',
      'src/b.ts': 'export const b = 1',
    }
    expect(await changes(before, { 'src/a.ts': '', 'src/b.ts': '' })).toEqual([
      'a was removed',
      '(internal) b was removed',
    ])
  })
})

test.each([
  ['export const MAX = 100', 'export const MAX = 10', ['MAX is now 10, not 100']],
  ["exports.MODE = 'a'", "const MODE = 'b'\nmodule.exports = { MODE }", ['MODE is now "b", not "a"']],
  ["export const MAX = 1_000, MODE = 'a'", 'export const MAX = 1e3, MODE = "a"', []],
  ['export const MAX = 1024', 'export const MAX = 2 ** 10', []],
  ['export let count = 0', 'export let count = 1', []],
])('an exported constant is held to its value: %s to %s', async (before, after, expected) => {
  expect(await changes({ 'index.js': before }, { 'index.js': after })).toEqual(expected)
})
