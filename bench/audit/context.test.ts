import { expect, test } from 'vitest'
import { auditOptions, scriptedAsker } from '../testing/audit-project.js'
import { scratchRepository } from '../testing/repository.js'
import { scratchFolder, writeFiles } from '../testing/scratch.js'
import { auditSubject } from './audit.js'
import { readInventory } from './inventory/inventory.js'
import { BLANK_REPLIES, mockScript } from './mock.js'
import { provenanceNotes } from './provenance.js'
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
  return (await withContext([subjectOf(inventory.requirements[0], inventory)], inventory))[0]
}

/** Which of these values the B runs are sent. */
async function sentToB(root: string) {
  const prompts: string[] = []
  const ask = scriptedAsker((request) => {
    if (request.purpose?.startsWith('B')) prompts.push(request.messages[0].content)
    return mockScript(BLANK_REPLIES)(request)
  })
  await auditSubject({ ...(await subjectIn(root)), spec: null }, auditOptions(root, ask, { runs: 1 }))
  return [200, 913, 4321, 77].filter((value) => prompts.join().includes(`= ${value}`))
}

test('the B prompt holds the enclosing function and the values that the code uses, and no others', async () => {
  expect(await sentToB(scratchFolder(PROJECT))).toEqual([200, 913, 4321])
})

test.each([
  ['in a repository', () => scratchRepository().root],
  ['outside one', () => scratchFolder()],
])('%s, nothing is sent of an imported file that git ignores', async (_, makeRoot) => {
  const root = makeRoot()
  writeFiles(root, { ...PROJECT, '.gitignore': 'limits.py\n' })
  expect(await sentToB(root)).toEqual([200, 4321])
})

test('a reworded requirement gets a note of the later edit, and a ticked one does not', async () => {
  const { root, commit } = scratchRepository()
  commit('Start', PROJECT)
  const notesAfter = async (from: string, to: string) => {
    writeFiles(root, { [SPEC]: PROJECT[SPEC].replace(from, to) })
    return (await provenanceNotes(root, await subjectIn(root))).length
  }
  expect([await notesAfter('a margin', 'no margin'), await notesAfter('[ ]', '[x]')]).toEqual([1, 0])
})
