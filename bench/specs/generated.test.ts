import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { packagePath } from '../files/package.js'
import { seedChecks, specChecks } from './generated.js'

const testUrl = pathToFileURL(packagePath('fixtures/specs/any.test.ts')).href
const engine = { command: 'node engine.mjs', cwd: 'engine' }

test('an open target is skipped, a met one passes, and a failing guard throws', async () => {
  vi.stubEnv('INTENTBENCH_TARGETS', '')
  onTestFinished(() => void vi.unstubAllEnvs())
  const checks = specChecks(testUrl, { spec: 'webhooks.md' }, engine)
  const open = { kind: 'covered', text: 'MAY give up after 10 attempts.' } as const
  const skip = vi.fn()
  await checks.target(open, { skip })
  await checks.target({ kind: 'covered', text: 'The sender MUST NOT log the signing secret.' }, { skip })
  expect(skip.mock.calls).toEqual([['open target: no item covers it']])
  await expect(checks.guard(open)).rejects.toThrow('no item covers it')
})

test('a seed test sees a faulty engine', async () => {
  expect(await seedChecks(testUrl)(3)).toEqual([])
  expect(await seedChecks(testUrl, engine)(3)).not.toEqual([])
})
