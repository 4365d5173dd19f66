import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readJournal } from '../bench/experiment/index.js'
import { packagePath } from '../bench/files/index.js'
import { runCli } from '../bench/testing/cli.js'
import { scratchFolder } from '../bench/testing/scratch.js'

/** Resumes a mock journal that release 0.1.0 wrote, with one task for each of its suites. */
async function resume(name, args) {
  const journal = readFileSync(packagePath('fixtures', 'recording', '0.1.0', `${name}.jsonl`), 'utf8')
  const cwd = scratchFolder({ 'results/journal.jsonl': journal })
  const stored = () => readJournal(join(cwd, 'results'))
  const before = stored()
  const tasks = new Set(before.plans.map((plan) => `--task=${plan.tasks[0].id}`))
  const ran = await runCli([...args, ...tasks, '--out=results', '--mock', '--sandbox=off', '--resume', '--repeats=2'], {
    cwd,
  })
  return { ran, before: before.records, added: stored().records.slice(before.records.length) }
}

const identities = (records) => new Set(records.map(({ suite, arm, hashes }) => ({ suite, arm, hashes })))

test('a run of the bundled suites from 0.1.0 resumes, and its new records pair with the old', async () => {
  const suites = ['intent', 'edits', 'audit', 'specs', 'simplify'].map((name) => `--suite=${name}`)
  const { ran, before, added } = await resume('bundled', ['run', ...suites, '--full', '--arms=A,B,C'])
  expect(ran).toMatchObject({ exitCode: 0 })
  const repeatable = before.filter(({ suite }) => !['specs', 'simplify'].includes(suite))
  expect(added).toHaveLength(9)
  expect(identities(added)).toEqual(identities(repeatable))
})

test('a retention run from 0.1.0 resumes', async () => {
  const { ran } = await resume('retention', ['retention', 'base', 'tuned', '--dry-run'])
  expect(ran).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('10 trials to run') })
})
