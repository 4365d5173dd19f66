import { expect, test } from 'vitest'
import { CAP_PROJECT } from '../../testing/audit-project.js'
import { scratchFolder } from '../../testing/scratch.js'
import { readInventory, type Requirement } from '../inventory/inventory.js'
import { askAmbient, skippedSegments, skipSegments } from './ambient.js'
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
