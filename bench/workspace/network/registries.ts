import { allows, type HostRule } from './hosts.js'

/** For each package registry, the variables that tell its clients to try only once. */
const ONE_TRY = {
  'registry.npmjs.org': { npm_config_fetch_retries: '0', pnpm_config_fetch_retries: '0' },
  'pypi.org': { PIP_RETRIES: '0' },
}

/** A closed registry stays closed, but `npx` would try it for minutes, which looks like a hang and uses up an agent's time. */
export function withoutRetries(hosts: readonly HostRule[] | 'all'): Record<string, string> {
  const closed = Object.entries(ONE_TRY).filter(([host]) => hosts !== 'all' && !allows(hosts, { host, port: 443 }))
  return Object.fromEntries(closed.flatMap(([, variables]) => Object.entries(variables)))
}
