import { expect, test } from 'vitest'
import { scratchRepository } from '../testing/repository.js'
import { scratchFolder, writeFiles } from '../testing/scratch.js'
import { auditSubject, unaudited } from './audit.js'
import { failing } from './gate.js'
import { readInventory } from './inventory/inventory.js'
import { provenanceNotes } from './provenance.js'
import { touchedSince } from './scope/changed.js'
import { subjectOf, withContext } from './subject.js'

const SPEC = 'specs/001-text/spec.md'
const CHUNKS = `from limits import STEP
OVERLAP = 200
UNUSED = 77

def tail(text):
    return text[-OVERLAP:]

def split(text):
    size = 4321
    return tail(text) * STEP  # @spec FR-001
`
const PROJECT = {
  [SPEC]: '- [ ] **FR-001**: It MUST keep a margin.\n',
  'chunks.py': CHUNKS,
  'limits.py': 'STEP = 913\n',
}

async function subjectIn(root: string) {
  const inventory = await readInventory(root)
  return (await withContext([subjectOf(inventory.requirements[0], inventory)], root))[0]
}

function committed() {
  const { root, commit } = scratchRepository()
  commit('Start', PROJECT)
  return root
}

test('the B prompt holds the enclosing function and the values that the code uses, and no others', async () => {
  const root = scratchFolder(PROJECT)
  const questions: string[] = []
  const text = (...question: unknown[]) => {
    questions.push(JSON.stringify(question))
    return Promise.reject(new Error('enough'))
  }
  const options = {
    root,
    ask: { text, json: text },
    runs: 1,
    description: '',
    words: [],
    modules: new Set<string>(),
    maxCode: 9999,
  }
  await expect(auditSubject(await subjectIn(root), { ...options, sandbox: 'auto', execute: false })).rejects.toThrow(
    'enough',
  )
  expect(['= 200', '= 913', '= 4321', '= 77'].map((value) => questions.join().includes(value))).toEqual([
    true,
    true,
    true,
    false,
  ])
})

test.each([
  ['200', 1],
  ['77', 0],
])('changing the constant %s selects %i requirements', async (value, amount) => {
  const root = committed()
  writeFiles(root, { 'chunks.py': CHUNKS.replace(value, '0') })
  expect(await touchedSince('HEAD', await readInventory(root))).toHaveLength(amount)
})

test('deleting the code of a requirement is drift', async () => {
  const root = committed()
  writeFiles(root, { 'chunks.py': 'UNUSED = 77\n' })
  const inventory = await readInventory(root)
  const [touched] = await touchedSince('HEAD', inventory)
  expect(failing([unaudited(subjectOf(touched, inventory), 'coverage-gap', null)], ['drift'])).toHaveLength(1)
})

test.each([
  ['[ ]', '[x]', 0],
  ['a margin', 'no margin', 1],
])('changing %s to %s gives %i notes of a later edit', async (from, to, amount) => {
  const root = committed()
  writeFiles(root, { [SPEC]: PROJECT[SPEC].replace(from, to) })
  expect(await provenanceNotes(root, await subjectIn(root))).toHaveLength(amount)
})
