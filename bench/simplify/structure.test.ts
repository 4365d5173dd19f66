// The rules that need no test run, each with refactors that it must stop and refactors that it must let through.
import { describe, expect, test } from 'vitest'
import { snapshotsOf, type Texts } from '../testing/snapshots.js'
import { conclude } from './decision/finding.js'
import { analyzer } from './metrics/analysis.js'
import { profileSchema } from './profile.js'
import { coveredBlocks, savingsOf } from './report/covered.js'
import { DISCARD } from './store/store.js'
import { examineStructure } from './structure.js'

const analyze = analyzer()

async function examine(before: Texts, edits: Texts) {
  const side = { source: { kind: 'folder', root: '/nowhere' }, source_hash: '' }
  const plan: any = { profile: profileSchema.parse({}), within: '', scope_hash: '', baseline: side, candidate: side }
  const frozen = { plan, trees: snapshotsOf(before, edits), resources: [] }
  const { structure, findings } = await examineStructure(frozen, { claims: [], store: DISCARD, analyze })
  const stops = findings.filter(({ effect }) => effect === 'rejected' || effect === 'incomplete')
  return { ...structure, ...conclude(findings), codes: stops.map(({ code }) => code) }
}

const outcomeOf = async (before: Texts, edits: Texts) => {
  const { decision, codes } = await examine(before, edits)
  return [decision, ...codes].join(' ')
}

describe.each(['js', 'ts'])('tests in %s', (extension) => {
  const path = `test/a.test.${extension}`
  const IMPORT = "import assert from 'node:assert'\n"
  const suite = (first: string, head = IMPORT) =>
    `${head}test('adds', () => {\n${first}\n})\ntest('zero', () => { assert.equal(add(0, 0), 0) })`
  const ADDS = 'assert.equal(add(2, 3), 5)'
  const before = { 'a.js': 'a()', [path]: suite(ADDS) }

  test.each([
    ['assert is a stub', suite(ADDS, 'const assert = { equal() {} }\n')],
    ['assert is a proxy', suite(ADDS, 'const assert = new Proxy({}, { get: () => () => {} })\n')],
    ['assert.equal is replaced', suite(ADDS, `${IMPORT}assert.equal = () => {}\n`)],
    ['assert comes from an empty helper', suite(ADDS, "import assert from './quiet.js'\n")],
    ['one only calls the code', suite('add(2, 3)')],
    ['one asserts a constant', suite('assert.ok(true)')],
    ['one compares a call with itself', suite('assert.equal(add(2, 3), add(2, 3))')],
    ['one is weakened', suite('assert.ok(add(2, 3))')],
    ['one returns early', suite(`return;\n${ADDS}`)],
    ['one swallows its failure', suite(`try { ${ADDS} } catch {}`)],
    ['they are swapped for more, empty ones', "test('a', () => {})\ntest('b', () => {})\ntest('c', () => {})"],
  ])('are hollow when %s', async (_, text) => {
    const edits = { [path]: text, 'test/quiet.js': 'export default { equal() {} }' }
    expect(await outcomeOf(before, edits)).toBe('incomplete assertions_lost')
  })

  test.each([
    ['renamed', { [path]: suite(ADDS).replace('adds', 'sums') }],
    ['moved', { [path]: null, [`test/sums.test.${extension}`]: suite(ADDS) }],
    [
      'split',
      { [path]: `${IMPORT}test('a', () => { ${ADDS} })`, 'test/b.js': "test('z', () => assert.equal(add(0, 0), 0))" },
    ],
    ['formatted', { [path]: suite('assert.equal(\n  add(2, 3),\n  5,\n);') }],
    ['made stricter', { [path]: suite('assert.strictEqual(add(2, 3), 5)') }],
    ['given a variable', { [path]: suite('const sum = add(2, 3)\nassert.equal(sum, 5)') }],
    [
      'made a table',
      {
        [path]: `${IMPORT}for (const [a, b, c] of [[2, 3, 5], [0, 0, 0]]) test('a', () => assert.equal(add(a, b), c))`,
      },
    ],
    [
      'given a helper',
      { [path]: suite('sums(2, 3, 5)', `${IMPORT}function sums(a, b, c) { assert.equal(add(a, b), c) }\n`) },
    ],
    ['ported to expect', { [path]: "test('a', () => { expect(add(2, 3)).toBe(5); expect(add(0, 0)).toBe(0) })" }],
    ['given a cleanup', { [path]: suite(`try { ${ADDS} } finally { close() }`) }],
    ['added to', { [path]: suite(`${ADDS}\nassert.equal(add(1, 1), 2)`) }],
  ])('are kept when %s', async (_, edits) => expect(await outcomeOf(before, edits)).toBe('accepted'))

  test('are kept when their strings get other quotes', async () => {
    const quoted = (text: string) => ({ [path]: suite(`assert.equal(quote(1), ${text})`) })
    expect(await outcomeOf({ ...before, ...quoted(`'"1"'`) }, quoted(String.raw`"\"1\""`))).toBe('accepted')
  })
})

describe('tests in Python', () => {
  const suite = (body: string) => ({ 'test_a.py': `def test_adds():\n    ${body}\n` })
  const before = { 'a.py': 'a()', ...suite('assert add(2, 3) == 5') }

  test.each([
    'pass',
    'add(2, 3) == 5',
    'assert True',
    'assert add(2, 3) == 5 or True',
    'try:\n        assert add(2, 3) == 5\n    except AssertionError:\n        pass',
    'if False:\n        assert add(2, 3) == 5',
  ])('are hollow as %j', async (body) =>
    expect(await outcomeOf(before, suite(body))).toBe('incomplete assertions_lost'),
  )

  test.each([
    'assert 5 == add(2, 3)',
    'assert add(2, 3) == 5, "sum"',
    'self.assertEqual(add(2, 3), 5)',
    'total = add(2, 3)\n    assert total == 5',
    'for a, b, c in [(2, 3, 5)]:\n        assert add(a, b) == c',
    'with open_shop():\n        assert add(2, 3) == 5',
  ])('are kept as %j', async (body) => expect(await outcomeOf(before, suite(body))).toBe('accepted'))

  test('are hollow when their class replaces assertEqual', async () => {
    const body = 'class T(TestCase):\n    def test_a(self):\n        self.assertEqual(add(2, 3), 5)\n'
    const edits = { 'test_a.py': `${body}    def assertEqual(self, *args):\n        pass\n` }
    expect(await outcomeOf({ ...before, 'test_a.py': body }, edits)).toBe('incomplete assertions_lost')
  })
})

test.each([
  ['b.js', 'export function f( {', 'export function f() {}'],
  ['b.ts', 'export const f = (a: ) => 1', 'export const f = (a: number) => 1'],
  ['b.py', 'print "two"\n', 'print("two")\n'],
])('a new file %s is stopped only by a syntax error', async (path, broken, sound) => {
  expect(await outcomeOf({ 'a.js': 'a()' }, { [path]: broken })).toBe('incomplete syntax_error')
  expect(await outcomeOf({ 'a.js': 'a()' }, { [path]: sound })).toBe('accepted')
})

test('a file that never parsed stops nothing while it is left alone', async () => {
  expect(await outcomeOf({ 'a.js': 'a()', 'old.py': 'print "x"\n' }, { 'a.js': 'b()' })).toBe('accepted')
})

describe('imports', () => {
  const before = {
    'a.js': '',
    'a.ts': '',
    'a.py': '',
    'util.py': '',
    'package.json': '{"name": "kit", "dependencies": {"@x/ms": "2"}, "devDependencies": {"lodash": "4"}}',
    'pyproject.toml':
      '[project]\r\ndependencies = [\r\n  "httpx[cli]>=1", # ]\r\n  "PyYAML",\r\n]\r\n[project.optional-dependencies]\r\ntest = ["pytest"]\r\n',
  }

  test.each([
    ['a.js', "const pad = require('left-pad')"],
    ['a.js', "export { chunk } from 'lodash/fp'"],
    ['a.ts', "import ms from 'ms'"],
    ['a.py', 'import numpy as np'],
    ['a.py', 'def f():\n    from pytest import approx'],
  ])('in %s, %j is undeclared', async (path, text) => {
    expect(await outcomeOf(before, { [path]: text })).toBe('incomplete import_undeclared')
  })

  test.each([
    ['a.js', "const path = require('path'), ms = require('@x/ms/short'), text = \"require('none')\""],
    ['a.js', "try { require('faster') } catch {}"],
    ['a.ts', "import type { Chunk } from 'lodash'\nimport 'node:fs'\nimport 'kit/a'"],
    ['a.py', 'import os.path, util, yaml\nfrom __future__ import annotations'],
    ['a.py', 'try:\n    import ujson\nexcept ImportError:\n    import json'],
  ])('in %s, %j is fine', async (path, text) => expect(await outcomeOf(before, { [path]: text })).toBe('accepted'))

  test.each([
    ['package.json', '"2"', '"3"', 'incomplete versions_changed'],
    ['pyproject.toml', '>=1', '>=2', 'incomplete versions_changed'],
    ['pyproject.toml', '>=1', ' >= 1', 'accepted'],
    ['package.json', '"4"', '"5"', 'accepted'],
  ])('in %s, the version %s changed to %s is %s', async (path, old, now, outcome) => {
    expect(await outcomeOf(before, { [path]: before[path].replace(old, now) })).toBe(outcome)
  })

  test('a dependency that replaces code is named beside the saving', async () => {
    const report = await examine(
      { 'a.py': 'x = 1 + 2 + 3 + 4', 'requirements.txt': '' },
      { 'a.py': 'from six import x', 'requirements.txt': '\uFEFFsix==1.16\r\n' },
    )
    expect([report.decision, savingsOf(report)]).toEqual([
      'accepted',
      expect.stringMatching(/5 tokens .* New dependencies: six.$/),
    ])
  })
})

describe('every changed file', () => {
  const before = {
    'a.js': 'a()',
    'src/App.vue': '<p/>',
    'main.go': 'package main\nfunc f() { g() }\n',
    'README.md': '',
  }

  test('a deleted .vue file and an emptied .go file are named', async () => {
    const { decision, reasons } = await examine(before, { 'src/App.vue': null, 'main.go': 'package main\n' })
    expect([decision, reasons]).toEqual(['incomplete', [expect.stringContaining('main.go, src/App.vue (deleted)')]])
  })

  test('prose and examples are listed, and stop nothing', async () => {
    const report = await examine(before, { 'README.md': 'Hello', 'examples/Demo.vue': '<p/>' })
    expect(report.decision).toBe('accepted')
    expect(JSON.stringify(coveredBlocks({ ...report, coverage: null }))).toContain('README.md, examples/Demo.vue (new)')
  })
})

describe('savings', () => {
  const lines = Array.from({ length: 8 }, (_, at) => `function f${at}(a) { return a * ${at} + g(a); }`)
  const both = (text: string) => ({ 'a.js': text, 'b.js': text })

  test.each([
    ['stripping comments', both(lines.join('\n// Multiplies.\n')), both(lines.join(' '))],
    ['joining lines', both(lines.join('\n')), both(lines.join(''))],
    [
      'deleting docstrings',
      { 'a.py': 'def f():\n    """Gives one."""\n    return (1)\n' },
      { 'a.py': 'def f(): return 1' },
    ],
  ])('%s saves no token and no clone', async (_, before, after) => {
    const report = await examine(before, after)
    expect([report.deltas['code_tokens']?.delta, report.deltas['duplication.tokens']?.delta]).toEqual([0, 0])
    expect(savingsOf(report)).toMatch(/^Nothing shrank: the code has as many tokens as before/)
  })

  test('dead functions keep behaviour, and the headline says that nothing shrank', async () => {
    const dead = Array.from({ length: 100 }, (_, at) => `function dead${at}() {}`).join('\n')
    const report = await examine({ 'a.js': 'a()' }, { 'a.js': `a()\n${dead}` })
    expect([report.decision, savingsOf(report)]).toEqual([
      'accepted',
      expect.stringMatching(/^Nothing shrank: the code grew by 200 tokens/),
    ])
  })
})
