import { expect, test } from 'vitest'
import { snapshotsOf } from '../../testing/snapshots.js'
import { changedCode, pairOf } from './changed-code.js'
import { Outlines } from './outline.js'
import { reachOf } from './unreached.js'

async function changedSites(path: string, before: string, after: string) {
  const trees = snapshotsOf({ [path]: before }, { [path]: after })
  const outlines = pairOf((side) => new Outlines(trees[side]))
  const { sites, unread } = await changedCode(outlines, () => true)
  expect(unread).toEqual([])
  return sites
}

/** The code that has to run, on each side. */
async function toRun(path: string, before: string, after: string) {
  const sites = await changedSites(path, before, after)
  return pairOf((side) => sites[side].map(({ site }) => site.code.trim()))
}

/** Whether anything has to run when the body of a public function is replaced. */
async function mustRun(path: string, before: string, after: string): Promise<boolean> {
  const around = (line: string) =>
    path.endsWith('.py') ? `def f(n):\n    ${line}\n` : `export function f(n) { ${line} }\n`
  const { baseline, candidate } = await toRun(path, around(before), around(after))
  return baseline.length + candidate.length > 0
}

const renamed = (path: string, line: string) => mustRun(path, line.replaceAll('X', 'a'), line.replaceAll('X', 'b'))

test.each([
  ['a.js', "return g('a', { n })", 'return g("a", { /* b */ n, },);'],
  ['a.js', "return 'a'", 'return `a`'],
  ['a.js', String.raw`return 'say "a"\n'`, String.raw`return "say \"a\"\n"`],
  ['a.ts', String.raw`return 'it\'s'`, "return `it's`"],
  ['a.py', String.raw`return 'it\'s'`, `return "it's"`],
  ['a.py', String.raw`return f"\"{n}\""`, `return f'"{n}"'`],
  ['a.js', 'if (n) g([1]); else h()', 'if (n) { g([1, /* one */]) } else { h() }'],
  ['a.ts', "const a: 'x' = g(); g(a)", 'const a: string = g(); g(a)'],
  ['a.py', "return u'a'", 'return r"a"'],
  ['a.py', '"""One."""\n    return n', '"""Two."""\n    return n'],
  ['a.py', 'a: "int" = n', 'a: int = n'],
  ['a.py', 'return g([n, 1,], {n: 1,},)', 'return g([n, 1], {n: 1})'],
  ['a.ts', 'return g(n as T, <U>n) satisfies V', 'return g(n, n)'],
  ['a.js', 'for (let i = 0; n; i++) g()', 'for (let i = 0; n; i++) { g(); }'],
])('%s: %j is the same as %j', async (path, before, after) => expect(await mustRun(path, before, after)).toBe(false))

test.each([
  ['a.js', 'for (;n;) g()', 'for (n;;) g()'],
  ['a.js', 'for (;;n) g()', 'for (;n;) g()'],
  ['a.js', 'for (;() => n;) g()', 'for (() => n;;) g()'],
  ['a.js', 'switch (n) { case 1: g(); case 2: h() }', 'switch (n) { case 1: case 2: g(); h() }'],
  ['a.js', 'g(() => 1, n)', 'g(n, () => 1)'],
  ['a.js', 'return (n, -1)', 'return (n - 1)'],
  ['a.js', "return 1 + 1 + '1'", "return '1' + 1 + 1"],
  ['a.js', 'return [n, /* none */ , 1]', 'return [n, 1]'],
  ['a.js', 'return class { static; a }', 'return class { static a }'],
  ['a.jsx', 'return <p>{n}</p>', 'return <p>n</p>'],
  ['a.ts', 'return class { constructor(private a, b) {} }', 'return class { constructor(a, private b) {} }'],
  ['a.py', 'assert n, -1', 'assert n -1'],
  ['a.py', 'return f"{{n}}"', 'return "{{n}}"'],
  ['a.py', 'return f"{n=}"', 'return f"{n = }"'],
  ['a.py', '(a,) = n', '(a) = n'],
  ['a.py', 'type(n).count = 1', 'type(n).count = 2'],
  ['a.py', 'type(n).a[0] = n', 'type(n).a[1] = n'],
  ['a.py', 'f"{g(n)}"', 'f"{h(n)}"'],
  ['a.py', 'match n,:\n        case 1: g()', 'match n:\n        case 1: g()'],
  ['a.js', 'return [n]', 'return\n[n]'],
  ['a.jsx', 'return <p />', 'return // why\n<p />'],
  [
    'a.py',
    'match n:\n        case 1:\n            g()\n            h()\n        case 2:\n            k()',
    'match n:\n        case 1:\n            g()\n        case 2:\n            h()\n            k()',
  ],
  ['a.js', "return '0'", 'return 0'],
  ['a.js', String.raw`return '\\"'`, String.raw`return '\"'`],
  ['a.js', String.raw`return 'a\nb'`, String.raw`return 'a\nc'`],
  ['a.js', 'return String.raw`\\"`', 'return String.raw`"`'],
  ['a.js', 'return `a${n}b`', 'return `a${n}c`'],
  ['a.jsx', String.raw`return <p id='\"' />`, `return <p id='"' />`],
  ['a.py', String.raw`return '\\"'`, String.raw`return '\"'`],
  ['a.py', String.raw`return r'\"\d'`, String.raw`return r'"\d'`],
  ['a.js', 'const [, a] = n; return a', 'const [a] = n; return a'],
  ['a.js', 'if (n) { g(); h() } else { k() }', 'if (n) { g() } else { h(); k() }'],
  ['a.js', 'try { g(); h() } finally { k() }', 'try { g() } finally { h(); k() }'],
  ['a.ts', 'return class { constructor(private a) {} }', 'return class { constructor(a) {} }'],
  ['a.py', 'return n[1,]', 'return n[1]'],
  [
    'a.py',
    'if n:\n        g()\n        h()\n    else:\n        k()',
    'if n:\n        g()\n    else:\n        h()\n        k()',
  ],
  ['a.js', 'return { n }', 'return n'],
  ['a.js', 'return {}', 'return'],
  ['a.js', 'return `${n}`', "return 'n'"],
  ['a.js', 'g(n, -1)', 'g(n - 1)'],
  ['a.js', "g('a', b)", "g(a, 'b')"],
  ['a.py', 'return f"{n:.2f}"', 'return f"{n:.1f}"'],
  ['a.py', 'return b"a"', 'return "a"'],
  ['a.py', 'return r"\\n"', 'return "\\n"'],
  ['a.py', 'return (n,)', 'return (n)'],
  ['a.py', 'return ["a", "b"]', 'return ["a" "b"]'],
  ['a.js', 'return (a, b) => a - b', 'return (a, b) => b - a'],
])('%s: %j differs from %j', async (path, before, after) => expect(await mustRun(path, before, after)).toBe(true))

test.each([
  ['a.ts', 'return (X: number, y = X) => X + y'],
  ['a.js', 'return X => `${X}`'],
  ['a.js', 'const { k: [X] } = n; return X'],
  ['a.js', 'for (const X of n) g(X); try { g() } catch (X) { g(X) }'],
  ['a.py', 'X, y = n\n    return g(a=X).a'],
  ['a.py', 'with n as X:\n        return [X for X in n]'],
])('%s: X is a local name in %j', async (path, line) => expect(await renamed(path, line)).toBe(false))

test.each([
  ['a.js', 'const X = n; return { X }'],
  ['a.js', 'const X = n; return a'],
  ['a.js', 'const X = n; return X.X'],
  ['a.js', 'const X = n; return ({ a }) => X'],
  ['a.js', '{ const X = 1 } return X'],
  ['a.js', 'for (X of n) g(X)'],
  ['a.js', 'const X = n; return eval("a")'],
  ['a.jsx', 'const X = n; return <X />'],
  ['a.ts', 'return class { constructor(public X: number) {} }'],
  ['a.py', 'def g(X):\n        X = X + 1'],
  ['a.py', 'global X\n    X = 1'],
  ['a.py', 'return [X for X in X]'],
  ['a.py', 'X = 1\n    return g(X=X)'],
  ['a.py', 'X = 1\n    return f"{X=}"'],
  ['a.py', 'X = 1\n    class C:\n        X = 2'],
])('%s: the name X matters in %j', async (path, line) => expect(await renamed(path, line)).toBe(true))

test.each([
  ['went into an else', 'a(); if (n) { g(); h() } else { k() }', 'b(); if (n) { g() } else { h(); k() }', ['h ( )']],
  ['was put under a new if', 'a(); h()', 'b(); if (n) h()', ['if ( n )']],
])('beside another change, what must run for a statement that %s', async (_, before, after, expected) => {
  const { candidate } = await toRun('a.js', `export function f(n) { ${before} }`, `export function f(n) { ${after} }`)
  expect(candidate).toEqual(['b ( )', ...expected])
})

test.each([
  ['function f(n) { return f(n - 1) }', 'function g(n) { return g(n - 1) }', true],
  ['function size(a) { return a.size() }', 'function count(a) { return a.count() }', false],
  ["function up() { return 'up' }", "function down() { return 'down' }", false],
  ['function f() { a() }\nfunction g() { b() }', 'function f() { b() }\nfunction g() { a() }', false],
])('whether %j to %j only moves or renames a function', async (before, after, isMoved) => {
  expect((await toRun('a.js', before, after)).baseline.length === 0).toBe(isMoved)
})

test.each([
  ['return n && (n > 1 ? cold() : cool())', 'return n && (n > 1 ? cool() : cold())', false],
  ['if (n) { g(); cold() } else { h() }', 'if (n) { g() } else { cold(); h() }', false],
  ['if (a) { g(); cold() } if (b) { h() }', 'if (a) { g() } if (b) { h(); cold() }', false],
  ['g(); h(); if (n) cold()', 'if (n) cold(); g(); h()', true],
  ['if (a) { if (b) cold() }', 'if (a && b) cold()', true],
])('whether %j to %j only moves the code that never ran', async (before, after, isMoved) => {
  const sites = await changedSites('a.js', `export function f(n) { ${before} }`, `export function f(n) { ${after} }`)
  const { unreached } = reachOf(sites, (_, { site }) => (site.code.startsWith('co') ? undefined : 'tests'))
  expect(unreached.length === 0).toBe(isMoved)
})
