import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../testing/scratch.js'
import { loadProfile, profileSchema } from './profile.js'

const check = { id: 'unit', argv: ['run', '{junit}'] }

test('short forms read as the full ones', () => {
  const short = {
    tools: { node: '20' },
    checks: [{ ...check, env: { TZ: 'UTC' }, timeout: 30, log_budget: 1000 }],
    thresholds: { source_bytes: { delta_maximum: 0 } },
    limits: { timeout: 60 },
  }
  const full = {
    tools: { node: { version: '20' } },
    checks: [{ ...check, environment: { TZ: 'UTC' }, timeout_seconds: 30, log_budget_bytes: 1000 }],
    thresholds: [{ metric: 'source_bytes', delta_maximum: 0 }],
    limits: { timeout_seconds: 60 },
  }
  expect(profileSchema.parse(short)).toMatchObject(full)
  expect(profileSchema.parse(short)).toEqual(profileSchema.parse(full))
})

test.each([
  [{ checks: [{ ...check, timeout: 1, timeout_seconds: 2 }] }, 'timeout'],
  [{ tools: { python3: 3.1 } }, 'in quotes'],
  [{ thresholds: { source_bytes: 0 } }, 'expected object'],
])('%j is refused', (profile, message) => {
  expect(() => profileSchema.parse(profile)).toThrow(message)
})

test('an unquoted version keeps its digits', () => {
  const text =
    "tools: {python3: 3.10}\nchecks: [{id: 01, argv: [uv, -p, 3.10, '{junit}'], env: {V: 1.0}, timeout: 2.0}]"
  expect(loadProfile(join(scratchFolder({ 'p.yaml': text }), 'p.yaml'))).toMatchObject({
    tools: { python3: { version: '3.10' } },
    checks: [{ id: '01', argv: ['uv', '-p', '3.10', '{junit}'], environment: { V: '1.0' }, timeout_seconds: 2 }],
  })
})
