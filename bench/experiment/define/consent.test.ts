import { expect, test } from 'vitest'
import { planOf } from '../../testing/simulated-runs.js'
import { costRefusal } from './consent.js'
import { settingsSchema } from './settings.js'

test.each([
  [{}, 'would cost about $34.00'],
  [{ mock: true }, undefined],
  [{ yes: true }, undefined],
  [{ budgetUsd: 5 }, undefined],
])('an expensive suite with the options %j gets the refusal %s', (options, words) => {
  const plan = planOf(20, 2, { tokensPerTrial: 1000, arms: [{ name: 'A', model: 'own' }] })
  const settings = settingsSchema.parse({ ...options, prices: { own: { input: 1000, output: 0 } } })
  expect(costRefusal({ plans: [plan], records: [] }, settings)?.message).toEqual(
    words && expect.stringContaining(words),
  )
})
