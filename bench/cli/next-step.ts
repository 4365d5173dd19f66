import { shellQuote } from '../text/index.js'
import type { SandboxMode } from '../workspace/index.js'

/** Where `mine` or `import` wrote tasks, and how it ran their tests. */
export interface Gathered {
  out: string
  sandbox: SandboxMode
  agentMount?: readonly string[] | undefined
}

/** The flags with which a later command uses those tasks. Without the same access, even a reference would fail them. */
export function flagsToUse({ out, sandbox, agentMount = [] }: Gathered): string {
  const access = [
    ...(sandbox === 'auto' ? [] : ['--sandbox', sandbox]),
    ...agentMount.flatMap((path) => ['--agent-mount', path]),
  ]
  return ['--tasks', out, ...access].map(shellQuote).join(' ')
}
