import { shellQuote } from '../text/index.js'
import type { SandboxMode } from '../workspace/index.js'

/** Where `mine` or `import` wrote tasks, and how it ran their tests. */
export interface Gathered {
  out: string
  sandbox: SandboxMode
  agentEnv?: readonly string[] | undefined
  agentMount?: readonly string[] | undefined
}

/** The flags with which a later command uses those tasks. Without the same access, even a reference would fail them. */
export function flagsToUse({ out, sandbox, agentMount = [], agentEnv = [] }: Gathered): string {
  const access = [
    ...(sandbox === 'auto' ? [] : ['--sandbox', sandbox]),
    ...agentEnv.flatMap((name) => ['--agent-env', name]),
    ...agentMount.flatMap((path) => ['--agent-mount', path]),
  ]
  return ['--tasks', out, ...access].map(shellQuote).join(' ')
}
