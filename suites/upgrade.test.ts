import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { planWork, readJournal, readRuns, settingsSchema } from '../bench/experiment/index.js'
import { packagePath } from '../bench/files/index.js'
import { runCli, sharedRun } from '../bench/testing/cli.js'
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
  const { plans, records } = stored()
  return { ran, cwd, before, plans, added: records.slice(before.records.length) }
}

const identities = (records) => new Set(records.map(({ suite, arm, hashes }) => ({ suite, arm, hashes })))

const ALL = [
  'run',
  ...['intent', 'edits', 'audit', 'specs', 'simplify'].map((name) => `--suite=${name}`),
  '--full',
  '--arms=A,B,C',
]

describe('a run of the bundled suites from 0.1.0', () => {
  const seen = sharedRun(async () => {
    const { cwd, ...resumed } = await resume('bundled', ALL)
    return { ...resumed, counted: readRuns([join(cwd, 'results')]).records }
  })

  test('resumes, and its new records pair with the old', async () => {
    const { ran, before, added } = await seen()
    const repeated = (records) => records.filter(({ suite }) => ['intent', 'edits'].includes(suite))
    expect(ran).toMatchObject({ exitCode: 0 })
    expect(repeated(added)).toHaveLength(6)
    expect(identities(repeated(added))).toEqual(identities(repeated(before.records)))
  })

  test("counts none of its audit's earlier trials once it is extended, since the prompts have changed", async () => {
    const { before, added, counted } = await seen()
    const audits = (records) => records.filter(({ suite }) => suite.startsWith('audit'))
    expect(audits(counted)).toHaveLength(2 * audits(before.records).length)
    expect(identities(audits(counted))).toEqual(identities(audits(added)))
    expect(audits(counted).map(({ status }) => status)).not.toContain('errored')
  })

  test('stands as it is while it is not extended', async () => {
    const { before, plans } = await seen()
    const today = plans.map((plan) => ({ ...plan, repeats: 1 }))
    expect(planWork(today, before, settingsSchema.parse({ mock: true }), 'results').groups).toEqual([])
  })
})

describe('a run of agent programs from 0.1.0', () => {
  const journal = readFileSync(packagePath('fixtures', 'recording', '0.1.0', 'bundled.jsonl'), 'utf8')

  /** The trials that a resume with one more repeat runs, where today's plan adds `parts` to each arm. */
  function repeatsLeft(parts = {}) {
    const stored = readJournal(scratchFolder({ 'journal.jsonl': journal }))
    const intent = stored.plans.find(({ suite }) => suite === 'intent')
    const before = { ...intent, tokensPerTrial: 0, arms: intent.arms.map((arm) => ({ ...arm, external: true })) }
    const arms = before.arms.map((arm) => ({ ...arm, fingerprint: { ...arm.fingerprint, ...parts } }))
    const earlier = { plans: [before], records: stored.records.filter(({ suite }) => suite === 'intent') }
    const today = { ...before, arms, instrument: 'intent', repeats: 2 }
    return planWork([today], earlier, settingsSchema.parse({ mock: true }), 'results').groups.map(
      ({ repeat }) => repeat,
    )
  }

  test('keeps its finished trials, though no tokens are planned for them', () => {
    expect(repeatsLeft()).toEqual([1])
  })

  test('resumes, though it has no hash of their scripts', () => {
    expect(repeatsLeft({ scripts: '"0123"' })).toEqual([1])
  })
})

test('a retention run from 0.1.0 resumes', async () => {
  const { ran } = await resume('retention', ['retention', 'base', 'tuned', '--dry-run'])
  expect(ran).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('10 trials to run') })
})
