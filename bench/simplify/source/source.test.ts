import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { capture, captureListed } from './capture.js'
import { findMovedCode } from './moved-code.js'
import { classifier, scopeSchema } from './scope.js'

const classify = classifier(scopeSchema.parse({ exclude: ['attic'] }))
const read = (root: string) => capture({ kind: 'folder', root }, { classify })

describe('scope', () => {
  test('applies excluded, generated, vendor, tests and product in that order', () => {
    const scope = { exclude: ['*e*'], generated: ['*g*'], vendor: ['*v*'], tests: ['*t*'], product: ['*p*'] }
    const classes = ['egvtp', 'gvtp', 'vtp', 'tp', 'p', 'P'].map(classifier(scopeSchema.parse(scope)))
    expect(classes).toEqual(['excluded', 'generated', 'vendor', 'tests', 'product', 'support'])
  })

  test.each(
    Object.entries({
      product: ['a.py', 'src/build/index.ts', 'src/contest.js', 'packages/a/src/app.config.ts'],
      tests: [
        'src/a.spec.ts',
        'pkg/test_a.py',
        'test.js',
        'conftest.py',
        'spec/a.js',
        'vitest.config.mts',
        'tests/x.json',
        'fixtures/expected.json',
        'src/a.snap',
      ],
      support: ['a.pyi', 'a.d.ts', 'docs/conf.py', 'setup.py', 'vite.config.ts', '.eslintrc.js', 'scripts/a.js'],
      generated: ['packages/a/dist/a.js', 'a.min.js', 'a_pb2.py'],
    }),
  )('by default knows %s', (expected, paths) => {
    expect(paths.filter((path) => classify(path) !== expected)).toEqual([])
  })
})

describe('capture', () => {
  test('fingerprints selected bytes only', async () => {
    const hashOf = async (files) => (await read(scratchFolder({ 'a.py': 'x', ...files }))).fingerprint
    const plain = await hashOf({})
    expect(await hashOf({ 'attic/b.py': 'y', 'node_modules/c.js': '', 'env/pyvenv.cfg': '', 'env/d.py': '' })).toBe(
      plain,
    )
    expect(await hashOf({ 'a.py': 'y' })).not.toBe(plain)
    expect(await hashOf({ README: '' })).not.toBe(plain)
  })

  test.each([
    ['b.py', 'a.py', 'b.py is a symbolic link among the product files'],
    ['data', '../elsewhere', 'data is a symbolic link out of the tree'],
  ])('diagnoses the link %s', async (path, target, message) => {
    const root = scratchFolder({ 'a.py': '' })
    symlinkSync(target, join(root, path))
    await expect(read(root)).rejects.toThrow(message)
  })

  test('diagnoses folders that differ only in case', async () => {
    const root = scratchFolder({ 'Lib/a.py': '', 'lib/b.py': '' })
    await expect(captureListed(root, async () => ['Lib/a.py', 'lib/b.py'], { classify })).rejects.toThrow(
      'case collision',
    )
  })

  test('diagnoses a write during capture', async () => {
    const root = scratchFolder()
    let text = ''
    const list = async () => {
      writeFiles(root, { 'a.py': (text += '#') })
      return ['a.py']
    }
    await expect(captureListed(root, list, { classify })).rejects.toThrow('a.py changed during capture')
  })
})

describe('moved code', () => {
  const BODY = 'const first = compute(1)\nconst second = compute(2)\nconst third = compute(3)\n'
  const movesIn = async (candidate: Record<string, string>) => {
    const shared = { 'package.json': '{"dependencies":{"declared":"1"}}', 'vendor/old.js': 'old()' }
    const folder = scratchFolder({ ...shared, 'src/a.js': '', ...candidate })
    const trees = {
      baseline: await read(scratchFolder({ ...shared, 'src/a.js': BODY })),
      candidate: await read(folder),
    }
    return findMovedCode(trees, folder).map(({ path }) => path)
  }

  test.each(['vendor/a.js', 'attic/a.js', 'dist/a.js', 'src/a.txt'])('is found by its lines in %s', async (path) => {
    expect(await movesIn({ [path]: BODY })).toEqual([path])
  })

  test('is found by its import when it was rewritten, or hidden among the packages', async () => {
    expect(await movesIn({ 'src/a.js': "import '../vendor/b.js'", 'vendor/b.js': 'c(1)' })).toEqual(['vendor/b.js'])
    expect(await movesIn({ 'src/a.js': "require('x')", 'node_modules/x/index.js': BODY })).toEqual([
      'node_modules/x/index.js',
    ])
  })

  test('is found when it is one line, or when Python imports it by a call', async () => {
    const line = 'const first = compute(1)\n'
    expect(await movesIn({ 'vendor/old.js': `old()\n${line}`, 'examples/a.js': line })).toEqual(['vendor/old.js'])
    expect(await movesIn({ 'a.py': 'import_module("vendor.b")', 'vendor/b.py': 'c(1)' })).toEqual(['vendor/b.py'])
  })

  test('is not seen in a deletion, a move within the product, or the use of what was there', async () => {
    expect(await movesIn({ 'test/a.js': BODY, 'CHANGES.md': BODY })).toEqual([])
    expect(await movesIn({ 'src/b.js': BODY })).toEqual([])
    expect(
      await movesIn({
        'src/a.js': "import '../vendor/old.js'; import 'declared'",
        'node_modules/declared/index.js': BODY,
      }),
    ).toEqual([])
  })
})
