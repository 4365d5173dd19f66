import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { packagePath } from '../files/package.js'
import * as stats from './index.js'

const { cases } = JSON.parse(readFileSync(packagePath('fixtures/stats/reference.json'), 'utf8'))

const repeat = (value, times) => Array.from({ length: times }, () => value)

const compute = {
  wilson: ({ successes, n }) => stats.wilson(successes, n),
  // On wins and losses alone, the sign-flip test is the exact McNemar test.
  mcnemar: ({ onlyA, onlyB }) => ({ p: stats.signFlipP([...repeat(-1, onlyA), ...repeat(1, onlyB)]) }),
  holm: ({ p }) => ({ adjusted: stats.holm(p), reject: stats.holm(p).map((adjusted) => adjusted < 0.05) }),
  passK: ({ n, c, k }) => ({ passAtK: stats.passAtK(n, c, k), passHatK: stats.passHatK(n, c, k) }),
  kappa: ({ table }) => ({ kappa: stats.cohenKappa(table) }),
  summary: ({ values }) => stats.describeSample(values),
  tQuantile: ({ p, df }) => ({ t: df.map((degrees) => stats.tQuantile(p, degrees)) }),
  mde: (design) => ({ mde: stats.detectableEffect(design) }),
  paired: ({ a, b, step, scale }) => {
    const differences = a.map((value, task) => (scale === 'log' ? Math.log(b[task] / value) : b[task] - value))
    const { mean, ...floored } = stats.pairedTest(differences, step)
    return {
      mean,
      floored: floored.se === null ? null : floored,
      ratio: { estimate: Math.exp(mean), low: Math.exp(floored.low), high: Math.exp(floored.high) },
      signFlipP: stats.signFlipP(differences),
    }
  },
}

function closeTo(expected) {
  if (typeof expected === 'number') return expect.closeTo(expected, 9)
  if (Array.isArray(expected)) return expected.map(closeTo)
  if (expected === null || typeof expected !== 'object') return expected
  return Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, closeTo(value)]))
}

// We offer no plain t test, and verdicts belong to the summary.
test.each(cases)(
  '$id matches scipy and statsmodels',
  ({ kind, input, expected: { plain: _p, verdict: _v, ...rest } }) => {
    expect(compute[kind](input)).toMatchObject(closeTo(rest))
  },
)
