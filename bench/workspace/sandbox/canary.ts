import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../files/index.js'
import { childEnvironment } from '../process/environment.js'
import { makeScratch, removeTree } from '../scratch.js'
import type { Sandbox } from './sandbox.js'

const SECRET = 'the canary was read'
// Only the shell's own commands, so that it works whatever is on PATH.
const TRY_BOTH = 'read -r line < "$1/canary"; echo "$line"; echo > "$1/written"; echo > ran'
const TIMEOUT_MS = 60_000

/** Why a backend cannot be trusted here. It must run a command that fails to read and to write outside its folder. */
export async function whyUnusable(sandbox: Sandbox): Promise<string | undefined> {
  const problem = sandbox.probe()
  if (problem !== undefined) return problem
  const outside = makeScratch('canary')
  const cwd = join(outside, 'inside')
  mkdirSync(cwd)
  writeFileSync(join(outside, 'canary'), `${SECRET}\n`)
  const opened = sandbox.open({ cwd, env: childEnvironment(), access: {} })
  try {
    const { child } = await opened.spawn(['/bin/sh', '-c', TRY_BOTH, 'canary', outside])
    let output = ''
    for (const stream of [child.stdout, child.stderr])
      stream?.on('data', (chunk: Buffer) => (output += chunk.toString()))
    await once(child, 'close', { signal: AbortSignal.timeout(TIMEOUT_MS) })
    if (output.includes(SECRET)) return 'it let a command read a file outside'
    if (existsSync(join(outside, 'written'))) return 'it let a command write a file outside'
    return existsSync(join(cwd, 'ran')) ? undefined : output.trim() || 'it ran nothing'
  } catch (error) {
    return messageOf(error)
  } finally {
    opened.close()
    removeTree(outside)
  }
}
