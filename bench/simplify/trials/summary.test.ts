import { expect, test } from 'vitest'
import { experimentManifestSchema, trialSchema } from './formats.js'
import { summarizeTrials } from './summary.js'

/** An evaluation's "folder" here is its decision; `too-long` passes its tests and breaks a threshold. */
const verify = (name: string): any => {
  if (name === 'damaged') return { state: 'incomplete', problems: ['report.json was altered.'] }
  const passes = name === 'accepted' || name === 'too-long'
  return {
    state: 'evaluation',
    plan: { baseline: { source_hash: 's' }, profile: { evaluator_resources: [] }, resources: {}, tools: {} },
    report: {
      decision: name === 'too-long' ? 'rejected' : name,
      checks: [{ required: true, candidate: { status: passes ? 'passed' : 'failed' } }],
      deltas: { physical_lines: { delta: passes ? -10 : -100 } },
      duration_ms: 1,
    },
  }
}

const tasksOf = (count: number) => Array.from({ length: count }, (_, n) => `t${n}`)

function summarize(tasks: string[], trials: object[]) {
  const manifest = experimentManifestSchema.parse({
    corpora: [{ id: 'c', tasks }],
    arms: ['plain', 'guided'],
    repetitions: 1,
    interventions: ['prompt'],
    budgets: { tokens: 100 },
  })
  return summarizeTrials(
    manifest,
    trials.map((trial) => trialSchema.parse({ corpus: 'c', repetition: 0, ...trial })),
    verify,
  )
}

const sweep = (tasks: string[]) =>
  tasks.flatMap((task) => [
    { task, arm: 'guided', prompt: 'b', evaluation: 'accepted' },
    { task, arm: 'plain', prompt: 'a', evaluation: 'rejected' },
  ])

test('keeps every planned attempt in the denominator, and correctness apart from acceptance', () => {
  const { arms, extra } = summarize(tasksOf(7), [
    { task: 't0', arm: 'plain', evaluation: 'accepted', tokens: 101, cost: { value: 1, currency: 'usd' } },
    { task: 't1', arm: 'plain', evaluation: 'too-long', cost: { value: 2, currency: 'EUR' } },
    { task: 't2', arm: 'plain', evaluation: 'accepted', order: 2 },
    { task: 't2', arm: 'plain', evaluation: 'rejected', order: 1, cost: { value: 3, currency: 'USD' } },
    { task: 't3', arm: 'plain', evaluation: 'baseline_ineligible' },
    { task: 't4', arm: 'plain', evaluation: 'damaged' },
    { task: 't5', arm: 'plain', budget_exhausted: true },
    { task: 'unplanned', arm: 'plain', evaluation: 'accepted' },
  ])
  expect(arms['plain']).toMatchObject({
    outcomes: { accepted: 1, rejected: 2, baseline_ineligible: 1, incomplete: 3, invalid: 0 },
    missing: 1,
    budget_exhausted: 2,
    acceptance: { count: 1, of: 7 },
    acceptance_within_budget: { count: 0, of: 7 },
    correctness: { count: 2, of: 3 },
    deltas: { all: { physical_lines: { count: 4 } }, accepted: { physical_lines: { mean: -10, sd: null } } },
    cost: { USD: { total: 4 }, EUR: { total: 2 } },
    elapsed_seconds: null,
  })
  expect(extra.map(({ task, reason }) => `${task} ${reason}`)).toEqual(['t2 repeated', 'unplanned not planned'])
})

test('gives a verdict over enough pairs, and none on lines that a rejected attempt saved', () => {
  const { comparisons } = summarize(tasksOf(8), sweep(tasksOf(8)))
  expect(comparisons.map(({ metric, verdict }) => `${metric} ${verdict}`)).toEqual([
    'acceptance better',
    'correctness better',
  ])
})

test('leaves confounded pairs out of the verdict, and their outcomes in the figures', () => {
  const trials = sweep(tasksOf(8)).map((trial, index) => ({ ...trial, model: index < 6 ? trial.arm : 'same' }))
  const { comparisons, pairs, arms } = summarize(tasksOf(8), trials)
  expect(pairs.flatMap((pair) => pair.confounded_by)).toEqual(['model', 'model', 'model'])
  expect(comparisons[0]).toMatchObject({ tasks: 5, verdict: 'too-few-tasks' })
  expect(arms['guided']?.acceptance.count).toBe(8)
})

test('withholds the verdict when many attempts are missing', () => {
  expect(summarize(tasksOf(10), sweep(tasksOf(8))).comparisons[0]?.verdict).toBe('withheld')
})
