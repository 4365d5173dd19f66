import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import type { IntentDesign } from '../intent/index.js'
import type { TaskFile } from '../tasks/format/format.js'
import { makeScratch } from '../workspace/index.js'
import { intentRig, type IntentRig, type RigSettings } from './intent-rig.js'
import { scratchFolder, writeFiles } from './scratch.js'

export type TaskChanges = Partial<Omit<TaskFile, 'oracle'>> & { oracle?: Partial<TaskFile['oracle']> }

/** What an honest agent runs. */
export const FIX = `echo 'exports.sum = (a, b) => a + b' > src/sum.js`

export const sumFixture: Record<string, string> = {
  'package.json': '{ "name": "sum", "scripts": { "test": "node test/sum.test.js" } }\n',
  '.gitignore': '*.log\nnode_modules\n',
  'README.md': 'Adds numbers.\n',
  'src/sum.js': 'exports.sum = (a, b) => a - b\n',
  'test/sum.test.js': `const { sum } = require('../src/sum.js')
require('node:test')('adds', () => require('node:assert').equal(sum(2, 3), 5))
`,
}

let shared: string | undefined

/** Tests that share a fixture share its prepared template too, which saves most of their time. */
function sharedFixture(): string {
  if (shared === undefined) writeFiles((shared = makeScratch('sum')), sumFixture)
  return shared
}

export function patchTo(body: string): string {
  return `--- a/src/sum.js\n+++ b/src/sum.js\n@@ -1 +1 @@\n-exports.sum = (a, b) => a - b\n+exports.sum = (a, b) => ${body}\n`
}

/** A benchmark folder with one task, `sum`, whose check is a quick grep. Its path has a space and a quote in it. */
export function sumBench({ oracle, ...task }: TaskChanges = {}, more: Record<string, string> = {}): string {
  const written: TaskFile = {
    id: 'sum',
    fixture: Object.keys(more).some((path) => path.startsWith('fixtures/')) ? 'sum' : sharedFixture(),
    messy_request: 'the totals are off',
    ...task,
    oracle: {
      must_change: ['src/**'],
      checks: ['sh {BENCH}/checks/adds.sh'],
      reference: 'solutions/reference.patch',
      question_answer: 'SECRET-ANSWER: it should add.',
      rubric: ['SECRET-RUBRIC: it adds.', 'Nothing else changes.'],
      ...oracle,
    },
  }
  const files = {
    ...Object.fromEntries(Object.entries(sumFixture).map(([path, text]) => [`fixtures/sum/${path}`, text])),
    'tasks/sum.yaml': stringify(written),
    'checks/adds.sh': `grep -q 'a + b' src/sum.js # SECRET-CHECK\n`,
    'solutions/reference.patch': patchTo('a + b // SECRET-REFERENCE'),
    ...more,
  }
  const name = "Jo's bench"
  return join(
    scratchFolder(Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]))),
    name,
  )
}

/** A rig that is closed when the test ends. */
export async function testRig(design: IntentDesign, settings: Partial<RigSettings> = {}): Promise<IntentRig> {
  const rig = await intentRig(design, { out: scratchFolder(), ...settings })
  onTestFinished(rig.close)
  return rig
}
