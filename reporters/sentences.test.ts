import { expect, test } from 'vitest'
import { summarize } from '../bench/experiment/index.js'
import { armOf, times } from '../bench/testing/records.js'
import { powerSentences, verdictSentences } from './sentences.js'

const spending = { better: 'lower', scale: 'ratio' }
const resultsOf = (records) =>
  summarize({ plans: [], records }, { knownMetrics: { costUsd: spending, tokens: spending } })
const power = (a, b) => powerSentences(resultsOf([...armOf('A', a), ...armOf('B', b)]).suites.suite)[0]

test.each([
  [40, { costUsd: 0.61, tokens: 2 }, 'B is as good, within 5 points, and 39% cheaper (×0.61 on a typical task'],
  [6, { costUsd: 1.64 }, '; B is 64% more expensive (×1.64 on a typical task'],
  [6, { tokens: 0.5 }, '; B uses 50% fewer tokens'],
  [6, { costUsd: 1.01 }, '; there is no detectable difference in cost'],
  [3, { costUsd: 2 }, '; there is no verdict on its cost (×2.00 in total)'],
])('the opening sentence gives cost beside the pass rate: %i tasks, %o', (tasks, metrics, words) => {
  const results = resultsOf([
    ...armOf('A', times(tasks, 'PP'), { metrics: { costUsd: 1, tokens: 1 } }),
    ...armOf('B', times(tasks, 'PP'), { metrics }),
  ])
  expect(verdictSentences('s', results.suites.suite, results)[0]).toContain(words)
})

test.each([[times(6, 'P')], [['F', ...times(5, 'P')]]])('a run of ties claims no more power than its forecast', (b) => {
  expect(power(times(6, 'P'), b)).toMatch(
    /could detect is about 89 points; 20 points would need about 79 tasks[^.]*\.$/,
  )
})

test('a figure that differs from the forecast, or lies above the effect found, says why', () => {
  const sentence = power(times(9, 'F'), [...times(4, 'P'), ...times(5, 'F')])
  expect(sentence).toContain('about 56 points')
  expect(sentence).toContain('The forecast for 9 tasks is 66 points, since it assumes that their differences vary more')
  expect(sentence).toContain('as small as the one found here')
})
