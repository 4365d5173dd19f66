import { expect, test } from 'vitest'
import { belongsToChecks } from './commit-files.js'
import { whyThin } from './request.js'
import { newSignatures } from './signatures.js'
import { isRunnableTest } from '../../project/file-roles.js'

test('gives the new and changed signatures that the tests name, and no value or body', async () => {
  const before = 'def same(a): pass\ndef wider(a): pass\nclass Cart:\n  def __init__(self): pass\n'
  const after = `LIMIT = 42
def same(a): return 1
def wider(a, *, strict=False):
  def inner(): pass
def private(): pass
class Cart:
  def __init__(self, owner): pass
`
  expect(await newSignatures([{ path: 'a.py', before, after }], 'same(LIMIT); wider(inner); Cart(1)')).toEqual([
    'a.py: LIMIT',
    'a.py: def wider(a, *, strict=False)',
    'a.py: def __init__(self, owner) (in Cart)',
  ])
})

test.each([
  ['fix(core): bug, closes #12 https://example.com/a/b (#13)', 'under 6 words'],
  ['Refuse a negative amount when a refund is made', '"amount is negative"'],
  ['Throw "amount is negative" when a refund is below zero', undefined],
])('%s', (message, why) => {
  const sources = [{ path: 'a.js', before: 'say("old words")', after: 'say("old words"); throw "amount is negative"' }]
  expect(whyThin(message, sources, 'expect("old words", "amount is negative")')).toEqual(
    why && expect.stringContaining(why),
  )
})

test('a runner is given tests, and not their data', () => {
  const paths = ['tests/test_a.py', 'tests/data/test_page.html', 'tests/test_logo.png', 'src/a.spec.tsx']
  expect(paths.filter(isRunnableTest)).toEqual(['tests/test_a.py', 'src/a.spec.tsx'])
})

test('data that the tests name comes with the checks', () => {
  const paths = ['data/top.json', 'data/other.json', 'package.json', 'vitest.config.ts', 'src/top.js']
  const testText = 'read("../data/top.json", "../package.json", "top.js")'
  expect(paths.filter((path) => belongsToChecks(path, testText))).toEqual(['data/top.json', 'vitest.config.ts'])
})

test('names the new file of code that moved, when the tests import it', async () => {
  const code = 'export function add(a, b) {}'
  const moved = [
    { path: 'old.js', before: code, after: '' },
    { path: 'lib/sums.js', before: '', after: code },
  ]
  expect(await newSignatures(moved, `import { add } from '../lib/sums.js'`)).toEqual([
    expect.stringMatching(/^lib.sums.js: .*add/),
  ])
  expect(await newSignatures(moved, `import { add } from '../../intent/index.js'`)).toEqual([])
})
