import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../testing/scratch.js'
import { writeTests } from './files.js'

const code = (title) => `// Written by \`intentbench learn\`.\ntest('${title}', () => check({ a: 1 }))\n`

function generated() {
  const folder = scratchFolder()
  writeTests(folder, { 'a.test.ts': code('old') })
  const path = join(folder, 'a.test.ts')
  return { folder, path, read: () => readFileSync(path, 'utf8') }
}

test('an edited test is neither replaced nor removed', () => {
  const { folder, path, read } = generated()
  appendFileSync(path, "test('mine', () => {})\n")
  expect(() => writeTests(folder, { 'a.test.ts': code('new') })).toThrow('a.test.ts: this generated test was edited')
  writeTests(folder, {}, ['a.test.ts'])
  expect(read()).toContain('mine')
})

test.for([
  ['untouched', (text) => text],
  ['checked out with CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['formatted', (text) => text.replaceAll("'", '"').replace('{ a: 1 }))', '{\n  a: 1,\n}));')],
  ['from a release without seals', () => code('old')],
])('a test that is %s is replaced', ([, saved]) => {
  const { folder, path, read } = generated()
  writeFileSync(path, saved(read()))
  writeTests(folder, { 'a.test.ts': code('new') })
  expect(read()).toContain("test('new'")
})

test('an obsolete test goes', () => {
  const { folder } = generated()
  writeTests(folder, {}, ['a.test.ts'])
  expect(readdirSync(folder)).toEqual([])
})
