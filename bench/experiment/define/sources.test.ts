import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runCli, sharedRun } from '../../testing/cli.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { planSchema } from '../plan/plan.js'
import { continuePlans } from '../plan/resume.js'
import { readJournal } from '../store/journal.js'
import { sourcesOf } from './sources.js'

const files = {
  'a.suite.ts': `import { experiment } from 'intentbench'
import { arms } from './arms.js'
import type { Row } from './types.js'
import rows from './rows.json'
const COUNT = 2
const SUFFIX = 'Thanks.'
function check(output) {
  return output !== ''
}
experiment('s', { tasks: rows.slice(0, COUNT), arms, repeats: 1, score: (output) => ({ passed: check(output + SUFFIX) }) })
`,
  'arms.ts': `import { prompt } from './prompts'
export const arms = {
  A: () => prompt,
}
`,
  'prompts/index.ts': "import text from './system.md?raw'\nexport const prompt = `Be brief.\n${text}`\n",
  'prompts/system.md': 'You help.\n',
  'types.ts': 'export interface Row { id: string }\n',
  'rows.json': '[{ "id": "t0" }, { "id": "t1" }]',
}

function planIn(changes, { tasks = ['t0', 't1'], arms = ['A'], repeats = 1 } = {}) {
  const edited = changes.reduce((all, [path, from, to]) => ({ ...all, [path]: all[path].replace(from, to) }), files)
  const plan = planSchema.parse({
    suite: 's',
    tasks: tasks.map((id) => ({ id })),
    arms: arms.map((name) => ({ name })),
    repeats,
  })
  return { ...plan, sources: sourcesOf(join(scratchFolder(edited), 'a.suite.ts'), plan) }
}

const resume = (changes, size?, before = planIn([])) =>
  continuePlans({ plans: [before], records: [] }, [planIn(changes, size)], 'results')
const MORE_TASKS = { tasks: ['t0', 't1', 't2'] }
const NEW_PROMPT = ['prompts/index.ts', 'brief', 'long']

describe('resume refuses, by name,', () => {
  test.each([
    ['prompts/index.ts (prompt)', NEW_PROMPT],
    ['prompts/system.md', ['prompts/system.md', 'help', 'hinder']],
    ['a.suite.ts (SUFFIX)', ['a.suite.ts', 'Thanks', 'Hurry']],
    ['a.suite.ts (check)', ['a.suite.ts', '!==', '===']],
  ])('a change to %s, also beside more repeats', (name, change) => {
    expect(() => resume([change])).toThrow(`s: ${name} changed`)
    expect(() => resume([change], { repeats: 2 })).toThrow(`s: ${name} changed`)
  })

  test('a changed prompt beside a new task', () => {
    expect(() => resume([NEW_PROMPT, ['rows.json', ']', ', { "id": "t2" }]']], MORE_TASKS)).toThrow('(prompt) changed')
  })
})

test.each([
  ['a task in a data file', [['rows.json', ']', ', { "id": "t2" }]']], MORE_TASKS],
  ['a count in the suite file', [['a.suite.ts', 'COUNT = 2', 'COUNT = 3']], MORE_TASKS],
  ['an arm in an imported file', [['arms.ts', '\n}', '\n  B: () => other,\n}\nconst other = 1']], { arms: ['A', 'B'] }],
  ['a comment', [['arms.ts', 'export', '\n/** Why. */\nexport']], {}],
  ['a type', [['types.ts', 'string', 'number']], {}],
  ['other line endings', [['prompts/system.md', '\n', '\r\n']], {}],
])('resume accepts %s', (_, changes, size) => {
  expect(resume(changes, size)).toHaveLength(1)
})

test('a plan that stored no sources still resumes', () => {
  expect(resume([NEW_PROMPT], {}, { ...planIn([]), sources: undefined })).toHaveLength(1)
})

describe('a run that is resumed after an edit to the repeats in its suite', () => {
  const seen = sharedRun(async () => {
    const cwd = scratchFolder(files)
    const run = (...more) => runCli(['run', 'a.suite.ts', '--mock', '--json', ...more], { cwd })
    await run()
    writeFiles(cwd, { 'a.suite.ts': files['a.suite.ts'].replace('repeats: 1', 'repeats: 2') })
    return { resumed: await run('--resume'), plans: readJournal(join(cwd, 'results')).plans }
  })

  test('is extended', async () => {
    expect(JSON.parse((await seen()).resumed.stdout).suites.s.arms.A.trials).toBe(4)
  })

  test('would be refused after an edit to a prompt', async () => {
    const [plan] = (await seen()).plans
    const { sources } = planIn([['prompts/system.md', 'help', 'hinder']])
    expect(() => continuePlans({ plans: [plan], records: [] }, [{ ...plan, sources }], 'results')).toThrow(
      's: prompts/system.md changed',
    )
  })
})
