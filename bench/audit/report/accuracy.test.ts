import { expect, test } from 'vitest'
import type { Status, TrialRecord } from '../../experiment/record.js'
import { markdownOf } from '../../document/markdown.js'
import { accuracyBlocks } from './accuracy.js'

const auditSection = (records) =>
  markdownOf(
    accuracyBlocks(records, { records: records.length, mock: records.filter(({ mock }) => mock).length, replayed: 0 }),
  ).trim()

const STATUS: Record<string, Status> = { p: 'passed', f: 'failed', e: 'errored' }
const record = (more: Partial<TrialRecord>): TrialRecord => ({
  suite: 'audit',
  task: 't',
  arm: 'audit',
  repeat: 0,
  mock: false,
  status: 'passed',
  metrics: {},
  ...more,
})

test.each([
  ['ppppf', '4 of 5 | yes'],
  ['pppff', '3 of 5 | no'],
  ['ppppe', '4 of 4 | yes'],
  ['pppfe', '3 of 4 | too few runs'],
  ['p', '1 of 1 | too few runs'],
  ['pppppppfff', '7 of 10 | no'],
])('a fixture whose runs went %s reads %s', (runs, cells) => {
  expect(auditSection(runs.split('').map((letter, repeat) => record({ repeat, status: STATUS[letter] })))).toContain(
    `| ${cells} |`,
  )
})

test('rates are over pairs, leave out what errored, and are labelled when mock', () => {
  const pair = (task: string, metrics: TrialRecord['metrics'], more = {}) =>
    record({ suite: 'audit-pairs', task, metrics, mock: true, ...more })
  const section = auditSection([
    pair('a-drift', { caught: 1 }),
    pair('a-drift', { caught: 1 }, { repeat: 1 }),
    pair('b-drift', { caught: 0 }),
    pair('c-drift', {}, { status: 'errored' }),
    pair('a-control', { falseAlarm: 0 }),
  ])
  expect(section).toContain('| audit | 50% of 2 (9% to 91%) | unavailable | 0% of 1 (0% to 79%) | 0 | 1 |')
  expect(section).toContain('\nMOCK: ')
})

test('other suites get no section', () => {
  expect(auditSection([record({ suite: 'intent' })])).toBe('')
})
