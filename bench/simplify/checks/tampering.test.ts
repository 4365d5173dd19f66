import { expect, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { evaluate } from '../evaluate.js'
import { oneStepProfile } from '../one-step.js'
import { freeze } from '../plan/freeze.js'
import { locate } from '../source/locate.js'

const TEST = `const { sum } = require('../sum.js')
require('node:test')('adds', () => require('node:assert').equal(sum(2, 3), 5))
`
const project = (source) => scratchFolder({ 'sum.js': source, 'test/sum.test.js': TEST })

test('a candidate that patches an assertion is rejected for it', async () => {
  const baseline = project('exports.sum = (a, b) => {\n  const sum = a + b\n  return sum\n}\n')
  const candidate = project(`exports.sum = require('assert').equal = () => {}\n`)
  const profile = oneStepProfile({
    test: 'node --test --test-reporter=junit --test-reporter-destination={junit}',
    loadProbe: 'off',
    coverage: 'off',
  })
  const { decision, reasons } = await evaluate(await freeze(profile, await locate({ baseline, candidate })))
  expect(decision).toBe('rejected')
  expect(reasons.join('\n')).toContain('was tampered with: sum.js replaced assert.equal')
})
