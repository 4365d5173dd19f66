import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readJournal } from '../bench/experiment/index.js'
import { packagePath } from '../bench/files/index.js'
import { runCli } from '../bench/testing/cli.js'
import { scratchFolder } from '../bench/testing/scratch.js'

/** Resumes a mock journal that release 0.1.0 wrote, with one task for each of its suites. */
async function resume(name, args, keep = (_line: string) => true) {
  const journal = readFileSync(packagePath('fixtures', 'recording', '0.1.0', `${name}.jsonl`), 'utf8')
  const cwd = scratchFolder({ 'results/journal.jsonl': journal.split('\n').filter(keep).join('\n') })
  const stored = () => readJournal(join(cwd, 'results'))
  const before = stored()
  const tasks = new Set(before.plans.map((plan) => `--task=${plan.tasks[0].id}`))
  const ran = await runCli([...args, ...tasks, '--out=results', '--mock', '--sandbox=off', '--resume', '--repeats=2'], {
    cwd,
  })
  return { ran, before: before.records, added: stored().records.slice(before.records.length) }
}

const identities = (records) => new Set(records.map(({ suite, arm, hashes }) => ({ suite, arm, hashes })))

const ALL = [
  'run',
  ...['intent', 'edits', 'audit', 'specs', 'simplify'].map((name) => `--suite=${name}`),
  '--full',
  '--arms=A,B,C',
]

test('a run of the bundled suites from 0.1.0 resumes, and its new records pair with the old', async () => {
  const { ran, before, added } = await resume('bundled', ALL, (line) => !line.includes('"record":{"suite":"audit'))
  expect(ran).toMatchObject({ exitCode: 0 })
  const repeated = (records) => records.filter(({ suite }) => ['intent', 'edits'].includes(suite))
  expect(repeated(added)).toHaveLength(6)
  expect(identities(repeated(added))).toEqual(identities(repeated(before)))
})

test("trials of the audit's earlier prompts are not mixed with today's", async () => {
  const { ran } = await resume('bundled', [...ALL, '--dry-run'])
  expect(ran).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/cannot resume[^]*audit/) })
})

test('a retention run from 0.1.0 resumes', async () => {
  const { ran } = await resume('retention', ['retention', 'base', 'tuned', '--dry-run'])
  expect(ran).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('10 trials to run') })
})
