import { describe, expect, test } from 'vitest'
import { sha256 } from '../../text/hash.js'
import { analyzer } from '../metrics/analysis.js'
import { classifier, scopeSchema } from '../source/scope.js'
import { snapshotOf } from '../source/snapshot.js'
import { compareApi } from './compare.js'

type Files = Record<string, string>
const classify = classifier(scopeSchema.parse({}))

async function changes(before: Files, after: Files) {
  const treeOf = (files: Files) =>
    snapshotOf(
      Object.entries(files).map(([path, text]) => ({
        path,
        class: classify(path),
        kind: 'file',
        bytes: Buffer.from(text),
        sha256: sha256(text),
      })),
    )
  const api = await compareApi({ baseline: treeOf(before), candidate: treeOf({ ...before, ...after }) }, analyzer())
  expect(api.unread).toEqual([])
  return api.changes.map(({ name, change, internal }) => `${internal ? '(internal) ' : ''}${name} ${change}`)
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
