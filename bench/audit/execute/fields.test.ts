import { expect, test } from 'vitest'
import { unspokenFields } from './fields.js'

const ROUTE = 'The system shall route hard queries to the frontier model.'

test.each([
  ['an extra field of the real code', { tier: 1, model: 'x' }, { tier: 1 }, ROUTE, ['model']],
  ['a nested one', [{ tier: 1, why: 'x' }], [{ tier: 1 }], ROUTE, ['why']],
  ['a field that the versions made up', { tier: 1 }, { tier: 1, ok: true }, ROUTE, ['ok']],
  ['no field that is asked for and missing', { tier: 1 }, { tier: 1, model: 'x' }, ROUTE, []],
  ['no forbidden field', { id: 1, password: 'x' }, { id: 1 }, 'It shall not return the password.', []],
  ['nothing where only some fields are allowed', { id: 1, age: 2 }, { id: 1 }, 'It shall return only the id.', []],
  ['nothing where no field is shared', { kind: 1 }, { type: 1 }, ROUTE, []],
  ['no key that is data', { total: 1, ann: 1 }, { total: 1 }, ROUTE, []],
])('the comparison leaves out %s', (_, real, version, requirement, expected) => {
  const row = { real: { value: real }, reconstructions: [{ value: version }, { value: version }] }
  expect(unspokenFields([row], [[['ann']]], requirement)).toEqual(expected)
})
