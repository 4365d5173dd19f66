import { expect, test } from 'vitest'
import { CAP_PROJECT } from '../../testing/audit-project.js'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { readInventory, type Requirement } from '../inventory/inventory.js'
import { askAmbient, skippedSegments, skipSegments } from './ambient.js'
import { touchedSince } from './changed.js'
import { converse } from './conversation.js'
import { requirementsNamed } from './selection.js'

const idsOf = (requirements: Requirement[] = []) => requirements.map(({ id }) => id).join(' ')
const project = () => readInventory(scratchFolder(CAP_PROJECT))

function person(...answers: string[]) {
  const heard: string[] = []
  return { heard, say: (text: string) => void heard.push(text), ask: async () => answers.shift() ?? null }
}

test('a description proposes segments, and the person picks', async () => {
  const user = person('the login flow', '1', '7', 'auth-002', '5')
  const scope = await converse(await project(), 3, user)
  expect([idsOf(scope?.requirements), scope?.runs]).toEqual(['AUTH-002', 5])
  expect(user.heard).toEqual([
    '   1. login (2 requirements)  Signing in.',
    '   1. [x] AUTH-001  The system shall check the password.\n   2. [ ] AUTH-002 (no code)  The system shall not log it.',
    '"7" is not in the list.',
  ])
})

test('nothing is ever preselected, and a segment that was not proposed can still be named', async () => {
  const inventory = await project()
  for (const answers of [['login', ''], ['login', '1', ''], ['login', '1', 'all'], []]) {
    expect(await converse(inventory, 3, person(...answers))).toBeNull()
  }
  expect(idsOf((await converse(inventory, 3, person('login', 'inbox', '1-2', '')))?.requirements)).toBe(
    'BOX-CAP-001 BOX-CAP-002',
  )
})

test('IDs are read in any case, as lists and ranges; an unknown one is an error', async () => {
  const inventory = await project()
  expect(idsOf(requirementsNamed(['auth-001,AUTH-001', 'BOX-CAP-001..002'], inventory))).toBe(
    'AUTH-001 BOX-CAP-001 BOX-CAP-002',
  )
  expect(() => requirementsNamed(['AUTH-009'], inventory)).toThrow(/AUTH-009. There are AUTH-001, AUTH-002/)
  expect(() => requirementsNamed([''], inventory)).toThrow(/empty/)
})

test('ambient mode takes all, none, a list, or skip-arrow', async () => {
  const touched = (await project()).requirements.slice(1, 3)
  const replies = await Promise.all(
    [['all'], ['none'], ['what', 'auth-001'], ['skip-arrow'], ['skip-arrow login'], []].map((answers) =>
      askAmbient(touched, person(...answers)),
    ),
  )
  expect(replies.map(({ audit, skip }) => `${idsOf(audit)}|${skip.join(' ')}`)).toEqual([
    'BOX-CAP-002 AUTH-001|',
    '|',
    'AUTH-001|',
    '|inbox login',
    '|login',
    '|',
  ])
})

test('a skipped segment comes back after twelve hours', () => {
  const root = scratchFolder()
  skipSegments(root, ['login'], 0)
  expect([11, 13].map((hours) => skippedSegments(root, hours * 3_600_000).has('login'))).toEqual([true, false])
})

test('a change touches the requirements whose code, tag or text it altered, and no others', async () => {
  const { root, commit } = scratchRepository()
  commit('Start', CAP_PROJECT)
  const touchedBy = async (file: string, from: string, to: string) => {
    writeFiles(root, { ...CAP_PROJECT, [file]: (CAP_PROJECT[file] ?? '').replace(from, to) })
    return idsOf(await touchedSince('HEAD', await readInventory(root)))
  }
  expect(await touchedBy('src/inbox.js', "'x'", "'y'")).toBe('AUTH-001')
  expect(await touchedBy('src/inbox.js', '  // Cap the entries, as BOX-CAP-001 asks.\n', '')).toBe('BOX-CAP-001')
  expect(await touchedBy('src/inbox.js', '// @spec AUTH-001\n', '')).toBe('AUTH-001')
  expect(await touchedBy('src/inbox.js', '}\n\n', '}\n\nfunction other() {}\n\n')).toBe('')
  expect(await touchedBy('docs/specs/inbox.md', 'date', 'sign')).toBe('BOX-CAP-002')
  expect(await touchedBy('src/new.js', '', '// @spec AUTH-002\nf()')).toBe('AUTH-002')
  await expect(touchedSince('nowhere', await readInventory(root))).rejects.toThrow(/no commit "nowhere"/)
})

test('a line cut from the edge of a requirement or a region touches it', async () => {
  const { root, commit } = scratchRepository()
  const files = (clause: string, decorator: string, next: string) => ({
    ...CAP_PROJECT,
    'docs/specs/more.md': `- [x] A-001: It shall go\n${clause}- [x] A-002: It shall stop.\n${next}- [x] A-004: It shall be.\n`,
    'a.py': `x = 1\n${decorator}def f():\n    """@spec A-004"""\n`,
  })
  commit('Start', files('  at once.\n', '@guarded\n', '- [x] A-003: It shall wait.\n'))
  writeFiles(root, files('', '', ''))
  expect(idsOf(await touchedSince('HEAD', await readInventory(root)))).toBe('A-001 A-004')
})

test('a diff is read whatever its file names hold, and though removed lines look like headers', async () => {
  const file = 'src/a\t"é".sql'
  const code = (rest: string) => `-- @spec A-001\nSELECT 1\n${rest}FROM t;\n`
  const { root, commit } = scratchRepository()
  commit('Start', {
    'docs/arrows/index.yaml': 'arrows:\n  a:\n',
    'docs/arrows/a.md': 'docs/specs/a.md',
    'docs/specs/a.md': '- [x] **A-001**: The system shall work.\n',
    [file]: code('-- a/b.md\n- \n'),
  })
  writeFiles(root, { [file]: code('') })
  expect(idsOf(await touchedSince('HEAD', await readInventory(root)))).toBe('A-001')
})
