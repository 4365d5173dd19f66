import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../../testing/cli.js'
import { scratchFolder } from '../../testing/scratch.js'
import { report as editsReport } from './index.js'
import { renderScorecard } from './scorecard.js'

function record(task: string, repeat: number, status: string, errorClass: string | null, mock = false): any {
  const replies = [
    { turn: 1, outcome: errorClass ? 'repaired' : 'strict', repairs: errorClass ? [{ rung: 'indent', count: 2 }] : [] },
  ]
  const detail = {
    schemaVersion: 1,
    model: 'm|1',
    format: 'udiff',
    exampleVersion: 'v',
    pool: 'p',
    replies,
    reminders: 0,
    errorClass,
  }
  return {
    suite: 'edits',
    task,
    arm: 'udiff',
    repeat,
    mock,
    status,
    metrics: { strictPassRaw: Number(!errorClass) },
    detail,
  }
}

const records = [
  record('a', 0, 'passed', null),
  record('a', 1, 'passed', 'MALFORMED-MARKERS'),
  record('b', 0, 'failed', 'MALFORMED-MARKERS'),
  record('b', 1, 'failed', 'MALFORMED-MARKERS'),
  record('c', 0, 'passed', null),
  record('c', 1, 'errored', 'CONTEXT-DRIFT'),
]
const reportText = (some: any[]) => editsReport.files(some)['diff-repair-report.json']

test('rates are means over tasks, errored trials are left out, and what was repaired goes to the harness side', () => {
  const figures = JSON.parse(reportText(records)).models['m|1'].udiff
  expect(figures).toMatchObject({
    tasks: 3,
    trials: 5,
    errored: 1,
    strict_pass_raw: 0.5,
    strict_pass_repaired: 2 / 3,
    repairs: { indent: 6 },
    failures: { 'MALFORMED-MARKERS': 3, 'CONTEXT-DRIFT': 0 },
    failures_by_side: { harness: 3, contract: 0, data: 0 },
    fix: 'harness',
  })
  // Wilson's interval for 2 of 3.
  expect(figures.strict_pass_repaired_interval).toEqual({
    low: expect.closeTo(0.2077, 4),
    high: expect.closeTo(0.9385, 4),
  })
  expect(reportText(records.toReversed())).toBe(reportText(records))
})

test.each([
  ['no-edit', 1, 'no evidence'],
  ['no-edit', 2, 'no evidence'],
  ['malformed', 1, 'no evidence'],
  ['malformed', 2, 'data'],
  ['cut-off', 1, 'harness'],
  ['cut-off', 2, 'harness'],
])('replies refused as %s in each of %i repeats name the side: %s', (reason, repeats, side) => {
  const refused = Array.from({ length: repeats }, (_, repeat) => record('a', repeat, 'failed', 'MALFORMED-MARKERS'))
  for (const { detail } of refused) detail.replies = [{ turn: 1, outcome: 'refused', reason, repairs: [] }]
  expect(renderScorecard(JSON.parse(reportText(refused)), 'r.json')).toContain(`| ${side} |`)
})

test('other suites give no file, and what was not measured is null', () => {
  expect(editsReport.files([{ ...records[0], suite: 'editsy' }])).toEqual({})
  const report = JSON.parse(reportText(records.slice(-1)))
  expect(report.models['m|1'].udiff).toMatchObject({ strict_pass_raw: null, strict_pass_repaired: null, fix: null })
  expect(() => renderScorecard(report, 'r.json')).toThrow('no trial was measured')
})

test('one mock record bars the scorecard, even with the top flag cleared', () => {
  const report = JSON.parse(reportText([...records, record('d', 0, 'passed', null, true)]))
  expect(() => renderScorecard({ ...report, mock: false }, 'r.json')).toThrow('MOCK')
})

test('the command renders between the markers, and its check fails on a hand edit', async () => {
  const cwd = scratchFolder({
    'README.md': 'top\r\n<!-- scorecard:start -->\r\n<!-- scorecard:end -->\r\nend\r\n',
    'docs/evidence/diff-repair-report.json': reportText(records),
  })
  expect((await runCli(['scorecard'], { cwd })).exitCode).toBe(0)
  const page = readFileSync(join(cwd, 'README.md'), 'utf8')
  expect(page).toMatch(
    /^top\r\n[^]*\| m\\\|1 \| udiff \| 3 \| 5 \(1 more errored\) \| 50% \(13% to 87%\)[^]*A raw pass needs[^]*\r\nend\r\n$/,
  )
  expect((await runCli(['scorecard', '--check'], { cwd })).exitCode).toBe(0)
  writeFileSync(join(cwd, 'README.md'), page.replace('50%', '90%'))
  expect((await runCli(['scorecard', '--check'], { cwd })).exitCode).toBe(1)
  expect(readFileSync(join(cwd, 'README.md'), 'utf8')).toContain('90%')
})
