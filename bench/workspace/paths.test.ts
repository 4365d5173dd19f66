import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../testing/scratch.js'
import { PathEscape, resolveInside } from './index.js'

function linkedRoot() {
  const root = join(scratchFolder({ 'repo/src/a.js': '', 'repo-other/secret': '' }), 'repo')
  const links = { inner: 'src', outer: '../repo-other', dangling: '../not-yet', loop: 'loop', later: 'src/new.js' }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name))
  return root
}

test.each([
  '..',
  '../repo-other/secret',
  '/',
  'outer/secret',
  'outer/new/file',
  'dangling',
  'dangling/x',
  'loop',
  'a\0b',
])('%j is refused', (path) => expect(() => resolveInside(linkedRoot(), path)).toThrow(PathEscape))

test.each([
  ['.', ''],
  ['src/../..name', '..name'],
  ['inner/a.js', 'src/a.js'],
  ['inner/deep/new.js', 'src/deep/new.js'],
  ['later', 'src/new.js'],
])('%j is %j', (path, real) => {
  const root = linkedRoot()
  expect(resolveInside(root, path)).toBe(join(root, real))
})
