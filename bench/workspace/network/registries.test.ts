import { expect, test } from 'vitest'
import { hostRules } from '../sandbox/policy.js'
import { withoutRetries } from './registries.js'

test.each([
  ['model.test', ['npm_config_fetch_retries', 'pnpm_config_fetch_retries', 'PIP_RETRIES']],
  ['*.npmjs.org', ['PIP_RETRIES']],
  ['*', []],
])('with %s allowed, only the closed registries lose their retries', (host, names) => {
  expect(Object.keys(withoutRetries(hostRules({ allowHosts: [host] })))).toEqual(names)
})
