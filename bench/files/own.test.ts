import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../testing/scratch.js'
import { isFreeOrOwn, removeOwn, writeOwn } from './index.js'

const signature = /by intentbench/

test("when one file is the user's, none is written", () => {
  const folder = scratchFolder({ b: 'mine' })
  const files = ['a', 'b'].map((name) => ({ path: join(folder, name), content: 'by intentbench', signature }))
  expect(() => writeOwn(files, '--sarif')).toThrow(/b: intentbench did not write this.*another --sarif/)
  expect(readdirSync(folder)).toEqual(['b'])
  expect(readFileSync(join(folder, 'b'), 'utf8')).toBe('mine')
})

test.for(['', 'new', 'by intentbench, long ago', `${'x'.repeat(300_000)} by intentbench`])(
  'a file that is empty, the same or signed is replaced: %#',
  (old) => {
    const path = join(scratchFolder({ a: old }), 'a')
    writeOwn([{ path, content: 'new', signature }])
    expect(readFileSync(path, 'utf8')).toBe('new')
  },
)

test("a link and a folder are the user's", () => {
  const folder = scratchFolder({ a: 'by intentbench', 'inner/b': '' })
  symlinkSync('a', join(folder, 'link'))
  expect(['a', 'link', 'inner'].map((name) => isFreeOrOwn(join(folder, name), signature))).toEqual([true, false, false])
})

test('only a signed file is removed', () => {
  const folder = scratchFolder({ a: 'by intentbench', b: 'mine' })
  for (const name of ['a', 'b', 'c']) removeOwn(join(folder, name), signature)
  expect(readdirSync(folder)).toEqual(['b'])
})
