import { basename, normalize } from 'node:path'
import { isNamedLikeRunner } from '../../project/index.js'
import { commandsIn, scriptsOf } from '../../workspace/index.js'
import type { Repository } from './history.js'

/** The files at HEAD through which a command runs the tests, such as `check.sh`. Whoever edits them decides what passes. */
export async function runnerFiles(
  repository: Repository,
  command: string,
  packageScripts: Readonly<Record<string, string>>,
): Promise<string[]> {
  const files = new Set<string>()
  const lines = new Set([command])
  // A set's iterator also visits what is added on the way.
  for (const line of lines) {
    for (const words of commandsIn(line)) {
      const [program = '', ...rest] = words
      if (program === 'make') files.add('Makefile')
      const called = /^(?:npm|pnpm|yarn)$/.test(program) ? rest : []
      for (const [name, script] of Object.entries(packageScripts)) if (called.includes(name)) lines.add(script)
      for (const path of scriptsOf(words).map(normalize).filter(isRunner)) {
        files.add(path)
        if (/^[^.]+(?:\.(?:ba)?sh)?$/.test(basename(path)))
          lines.add(await repository.blob(`${repository.head}:./${path}`).then(String, () => ''))
      }
    }
  }
  return [...files]
}

/** The name matters because a test command may also start the product, which the agent must be free to change. */
function isRunner(path: string): boolean {
  return !/^(?:\/|\.\.\/)/.test(path) && isNamedLikeRunner(path)
}
