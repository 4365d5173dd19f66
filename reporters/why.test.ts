import { expect, test } from 'vitest'
import { plainText } from '../bench/document/index.js'
import { summarize } from '../bench/experiment/index.js'
import { armOf } from '../bench/testing/records.js'
import { whySentences } from './why.js'

/** One passed trial a task, each with its behaviour. */
function said(arms) {
  const records = Object.entries(arms).flatMap(([arm, behaviours]) =>
    behaviours.flatMap((behaviour, task) => armOf(arm, ['P'], { task: `t${task}`, behaviour })),
  )
  return whySentences(summarize({ plans: [], records }).suites.suite, records).map(plainText)
}

test('contrasts come largest first, each with the trial that shows it most', () => {
  const A = [4, 9].map((toolCalls) => ({ toolCalls, ranTests: 0 }))
  const B = [3, 4].map((toolCalls) => ({ toolCalls, ranTests: 1 }))
  expect(said({ A, B })).toEqual([
    'B ran the tests in 100% of its trials, and A in 0% (see t0, arm B, repeat 0).',
    'A had more tool calls than B: 6.5 a trial against 3.5 (see t1, arm A, repeat 0).',
  ])
})

test('a small difference, and what was seen in one arm only, get no sentence', () => {
  expect(said({ A: [{ linesChanged: 100, toolCalls: null }], B: [{ linesChanged: 105, toolCalls: 9 }] })).toEqual([])
})

test('use of a skill or an MCP tool is counted over the trials in which it could be seen', () => {
  const B = [
    { skillUses: 0, mcpUses: 0 },
    { skillUses: 2, mcpUses: 0 },
    { skillUses: null, mcpUses: null },
  ]
  expect(said({ A: [{}, {}, {}], B })).toEqual([
    'B used a skill in 1 of 2 trials (see t1, arm B, repeat 0).',
    'B never used an MCP tool in 2 trials (see t0, arm B, repeat 0).',
  ])
})
