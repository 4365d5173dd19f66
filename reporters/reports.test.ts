import { expect, test } from 'vitest'
import { percent, points, pValue } from '../bench/text/figures.js'
import { judgeRun } from '../bench/experiment/analysis/outcome.js'
import { armOf, times } from '../bench/testing/records.js'
import { parseJUnit } from '../bench/project/test-runners/junit.js'
import { renderJUnit } from './junit.js'
import { buildReport } from './reports.js'
import { renderTerminal } from './terminal.js'

const reportOf = (records) => buildReport({ plans: [], records })
const sweep = (a = {}, b = a) => [...armOf('A', times(8, 'FF'), a), ...armOf('B', times(8, 'PP'), b)]
const HOSTILE = '<img src=x onerror=alert(1)> | [x](http://x) `y`\n# z \u001b[2J & ]]>'

test('results.md opens with the verdict, then the tasks, then the aggregates', async () => {
  const { markdown } = await reportOf(sweep())
  expect(markdown.split('\n')[0]).toBe(
    'In suite, B is better than A: B passes 100% and A 0% over 8 tasks (+100 points, 95% interval +70 to +100, p < 0.001).',
  )
  expect(markdown.match(/^### .*/gm)).toEqual(['### Per task', '### Aggregates', '### Paired comparisons'])
  expect(markdown).not.toMatch(/mock/i)
})

test('every sentence and table about mock records says so', async () => {
  const { markdown } = await reportOf(sweep({ mock: true, metrics: { tokens: 5 }, bill: { tokens: 5, costUsd: null } }))
  const unlabelled = markdown.split('\n').filter((line) => !/^$|^\||^## |^### .*\(MOCK\)$|^(> |- )?MOCK: /.test(line))
  expect(unlabelled).toEqual([])
  expect(markdown).toContain('tokens (agent plus layer), mock estimate')
})

test('a mixed set says how many of its records are mock', async () => {
  expect((await reportOf(sweep({ mock: true }, {}))).markdown).toMatch(/^MIXED — 16 of 32 records .* withheld/)
})

test('the four fewers count the layer against B, and show what A cannot have as unavailable', async () => {
  const shared = { checksPass: 1, unintendedChanges: 0, agentTokens: 100 }
  const { markdown } = await reportOf(
    sweep(
      { metrics: { ...shared, intentTokens: null, unnecessaryQuestion: null } },
      { metrics: { ...shared, intentTokens: 50, unnecessaryQuestion: 1 } },
    ),
  )
  expect(markdown).toContain('| Fewer tokens (agent plus layer) | 100 | 150 | no, more |')
  expect(markdown).toContain('| Fewer unnecessary questions | unavailable | 100% | not measured in both arms |')
})

test.each([
  [[], [true, true], true],
  [[], [true, false], false],
  [['a.js'], [true, true], false],
])('a judge is distrusted when it gives full marks to no change: %j, %j', async (changed, marks, distrusted) => {
  const judge = { model: 'm', lines: marks.map((met) => ({ line: 'l', met, reason: '' })) }
  const { markdown } = await reportOf(sweep({ detail: { request: 'fix it', changed, judge } }))
  expect(markdown.includes('do not trust intent accuracy')).toBe(distrusted)
})

test('hostile names and reasons stay text in Markdown, XML and the terminal', async () => {
  const records = [
    ...armOf(HOSTILE, ['F', 'E'], { suite: HOSTILE, reason: HOSTILE }),
    ...armOf('B', ['P'], { suite: HOSTILE, task: HOSTILE }),
  ]
  const report = await reportOf(records)
  expect(report.markdown).not.toMatch(/<img|[^\\]\[x\]|^# z|\u001b/m)
  const outcome = judgeRun(report.results, [], { gates: { minPassRate: 1 }, mockChosen: false })
  expect(renderTerminal(report.results, report.records, outcome)).not.toContain('\u001b')
  const xml = renderJUnit(report.records, outcome.gates)
  expect(xml).not.toContain('\u001b')
  expect(
    parseJUnit(xml, 'junit.xml')
      .map(({ status }) => status)
      .slice(0, 3),
  ).toEqual(['passed', 'passed', 'skipped'])
})

test('rounding never hides a miss, an effect, or the side of 0.05', () => {
  expect([percent(0.9996), percent(0.0004), percent(null), points(0.002), pValue(0.04996)]).toEqual([
    '99.96%',
    '0.04%',
    'unavailable',
    '+0.2',
    '0.04996',
  ])
})
