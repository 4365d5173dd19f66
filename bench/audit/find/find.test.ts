import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { scriptedAsker } from '../../testing/audit-project.js'
import { cleanEnv } from '../../testing/cli.js'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { UNTAGGED_PROJECT } from '../../testing/untagged-project.js'
import { askPicks } from '../commands/list.js'
import { readInventory } from '../inventory/inventory.js'
import { LINKS, linkTo } from '../inventory/links.js'
import { updateList } from '../inventory/list-file.js'
import { touchedSince } from '../scope/changed.js'
import { subjectOf } from '../subject.js'
import { withChosenCode } from './choose.js'
import { writeSkeletons } from './skeletons.js'
import { withCandidates, withCodeCandidates } from './suggest.js'
import { wordsOf } from '../strip/vocabulary.js'
import { PlainWords } from './plain-words.js'

const LINKED = { ...UNTAGGED_PROJECT, [LINKS.name]: '- id: login/1.1\n  code: [src/session.js#Session.hasExpired]\n' }
const TWINS = Object.fromEntries(['a', 'b', 'c'].map((name) => [`src/${name}.js`, 'function sing() {\n  go()\n}\n']))

async function suggested(root: string) {
  const inventory = await readInventory(root)
  return withCandidates(inventory, inventory.requirements)
}

test('words find the symbol and its test, and nothing for what was never built', async () => {
  const [session, password, comet] = await suggested(scratchFolder(UNTAGGED_PROJECT))
  expect(session.candidates.map(linkTo)).toContain('src/session.js#Session.hasExpired')
  expect(password.candidates.find((one) => !one.test)).toMatchObject({
    symbol: 'rejectsPassword',
    startLine: 1,
    endLine: 3,
  })
  expect(password.candidates.filter((one) => one.test).map(linkTo)).toEqual([
    'test/rules.test.js#rejects a short password',
  ])
  expect(comet.candidates).toEqual([])
})

test('a file that a task names comes before its equals', async () => {
  const tasks = { '.kiro/specs/login/tasks.md': '- [x] 1. Write src/c.js\n  - _Requirements: 1.3_\n' }
  const [, , comet] = await suggested(scratchFolder({ ...UNTAGGED_PROJECT, ...TWINS, ...tasks }))
  expect(comet.candidates[0].file).toBe('src/c.js')
})

test('a file of the commit that ticked the task comes before its equals', async () => {
  const { root, commit } = scratchRepository()
  const tasks = (box: string) => ({ '.kiro/specs/login/tasks.md': `- [${box}] 1. Do it\n  - _Requirements: 1.3_\n` })
  commit('Start', { ...UNTAGGED_PROJECT, ...TWINS, ...tasks(' '), 'src/b.js': '' })
  commit('More', { ...TWINS, ...tasks('x') })
  expect((await suggested(root))[2].candidates[0].file).toBe('src/b.js')
})

test('a confirmed symbol is found after it has moved, and gets no candidates for code', async () => {
  const root = scratchFolder({ ...LINKED, 'src/session.js': `\n\n${UNTAGGED_PROJECT['src/session.js']}` })
  const [session] = await suggested(root)
  expect(session.sites).toMatchObject([{ file: 'src/session.js', startLine: 10, endLine: 12, test: false }])
  expect(session.candidates.filter((one) => !one.test)).toEqual([])
})

test('deleting a confirmed symbol warns, and counts as removed code', async () => {
  const { root, commit } = scratchRepository()
  commit('Start', LINKED)
  expect(await touchedSince('HEAD', await readInventory(root))).toEqual([])
  writeFiles(root, { 'src/session.js': 'export class Session {}\n' })
  const inventory = await readInventory(root)
  expect(inventory.warnings).toEqual([expect.stringContaining('Session.hasExpired, which is not there')])
  expect(await touchedSince('HEAD', inventory)).toMatchObject([{ id: 'login/1.1', codeRemoved: true }])
})

test('a change to a candidate selects its requirement', async () => {
  const { root, commit } = scratchRepository()
  commit('Start', UNTAGGED_PROJECT)
  writeFiles(root, { 'src/rules.js': UNTAGGED_PROJECT['src/rules.js'].replace('12', '8') })
  const touched = await touchedSince('HEAD', await withCodeCandidates(await readInventory(root), []))
  expect(touched.map(({ id }) => id)).toEqual(['login/1.2'])
})

test("an update keeps the user's comments and other entries", async () => {
  const root = scratchFolder({ [LINKS.name]: '# Ours\n- id: 1.10 # odd\n  code: a.js\n' })
  await updateList(root, LINKS, new Map([['x', { id: 'x', code: ['b.js#it # works'] }]]))
  expect(readFileSync(join(root, LINKS.name), 'utf8')).toBe(
    '# Ours\n- id: 1.10 # odd\n  code: a.js\n- id: x\n  code:\n    - "b.js#it # works"\n',
  )
})

test('a wrong pick is asked for again', async () => {
  const [, password] = await suggested(scratchFolder(UNTAGGED_PROJECT))
  const answers = ['9', 'T1, 1']
  const links = await askPicks(password, { say: () => {}, ask: async () => answers.shift() ?? null })
  expect(links).toEqual(['src/rules.js#rejectsPassword', 'test/rules.test.js#rejects a short password'])
})

test.each([
  [[1], ['src/rules.js']],
  [[], []],
])('the audit gets what the model chooses: %j', async (chosen, files) => {
  const root = scratchFolder(UNTAGGED_PROJECT)
  const inventory = await withCodeCandidates(await readInventory(root), [])
  const ask = scriptedAsker(() => JSON.stringify({ chosen }))
  const subject = await withChosenCode(subjectOf(inventory.requirements[1], inventory), ask, inventory)
  expect(subject.files.map(({ file }) => file)).toEqual(files)
})

test('a skeleton runs as skipped, is no test yet, and stays once it is edited', async () => {
  const root = scratchFolder(UNTAGGED_PROJECT)
  const write = async () => writeSkeletons(await readInventory(root), await suggested(root))
  const [first, second] = [...(await write()).values()].map((file) => join(root, file))
  const run = spawnSync(process.execPath, ['--test', '--test-reporter=tap', first], {
    encoding: 'utf8',
    env: cleanEnv(),
  })
  expect(run.stdout).toMatch(/# fail 0[^]*# skipped 1/)
  appendFileSync(first, '// mine\n')
  writeFiles(root, { 'test/new.test.js': "// @spec login/1.1, 1.2\ntest('x', () => {})\n" })
  expect([...(await write()).keys()]).toEqual(['login/1.3'])
  expect([existsSync(first), existsSync(second)]).toEqual([true, false])
})

test('a plain token is cut into the same words as any other text', () => {
  const piece = fc.constantFrom('a', 's', 'S', 'B', 'URL', 'parse', 'abcdefghijkl', '_', '7')
  const seen: string[] = []
  const plain = new PlainWords((word) => seen.push(word.toLowerCase()) - 1)
  const isSame = (pieces: string[]) => {
    const terms: number[] = []
    plain.read(pieces.join(''), terms)
    expect(terms.map((term) => seen[term])).toEqual(wordsOf(pieces.join('')))
  }
  fc.assert(fc.property(fc.array(piece), isSame), { seed: 1, numRuns: 500 })
})
