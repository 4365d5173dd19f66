import { existsSync, readdirSync, realpathSync, symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, relative, resolve } from 'node:path'
import { packagePath } from '../../files/index.js'
import { shellQuote } from '../../text/index.js'
import { describeEnd, isInside, prepareTemplate, type Copy, type Template } from '../../workspace/index.js'
import { engineFor, type Engine } from '../runner.js'
import { hasEngineSource } from './gap-map.js'

/** The engine under test, and where its code lies. */
export interface Original {
  command: string | undefined
  root: string
  timeout: number
}

const ENGINE = 'bench/specs/engine/build'
const READER = 'bench/project/requirements/source/files'
/** Only the engine is built and started, which takes a fraction of the time that the whole command line would. */
const COMPILE = `import { build } from 'rolldown'
import configs from './rolldown.config.js'
await build({ ...configs.find(({ output }) => output.preserveModules), input: ['${ENGINE}.ts', '${READER}.ts'] })`
const RUN = `import { buildChecklist } from './dist/${ENGINE}.js'
import { readSpec } from './dist/${READER}.js'
console.log(JSON.stringify(buildChecklist(readSpec(process.argv[1]))))`
const NODE = [process.execPath, '--input-type=module', '--eval']
const COMPILE_TIMEOUT_MS = 120_000
const PATH_WORD = /'([^']*\/[^']*)'|"([^"$`]*\/[^"$`]*)"|(?<!\S)([\w@.~+-]*\/[\w@./~+-]*)(?!\S)/g

export function templateOf({ command, root }: Original, outputs: readonly string[]): Promise<Template> {
  if (command !== undefined) return prepareTemplate({ source: { folder: root, omit: outputs }, history: false })
  const needed = ['package.json', ...(hasEngineSource() ? ['bench', 'rolldown.config.js'] : ['dist'])]
  const omit = readdirSync(root).filter((name) => !needed.includes(name))
  // `bin` has no dependencies, so none are copied. `engineIn` links to ours, which is much faster.
  return prepareTemplate({ source: { folder: root, omit }, dependenciesFrom: packagePath('bin'), history: false })
}

/** The engine as a copy has it, or why it cannot be built. It always runs as a process: a model wrote its code. */
export async function engineIn(copy: Copy, original: Original): Promise<Engine | string> {
  // With pnpm, dependencies are links to elsewhere in the outermost node_modules.
  const store = ownDependencies().replace(/(?<=\/node_modules)\/.*/, '')
  const ours = [store, ...['bin', 'dist', 'package.json'].map((name) => packagePath(name))]
  const { line, outside } = relocated(original, copy.root)
  if (original.command === undefined) {
    symlinkSync(ownDependencies(), join(copy.root, 'node_modules'))
    const how = { timeoutMs: COMPILE_TIMEOUT_MS, readOnly: ours }
    const built = hasEngineSource() ? await copy.run([...NODE, COMPILE], how) : undefined
    if (built && built.exitCode !== 0) return `the compiler ${describeEnd(built)}: ${built.output.trim().slice(0, 300)}`
  }
  return engineFor(line, {
    timeout: original.timeout,
    launch: (command, spec, how) => copy.run(command, { ...how, readOnly: [spec, ...ours, ...outside] }),
  })
}

/** The command with its paths pointed into the copy, and the folders elsewhere that it names. */
function relocated({ command, root }: Original, copyRoot: string): { line: string; outside: string[] } {
  const outside: string[] = []
  if (command === undefined) return { line: [...NODE, RUN].map(shellQuote).join(' '), outside }
  const line = command.replace(PATH_WORD, (word, ...quoted: (string | undefined)[]) => {
    const path = resolve(quoted[0] ?? quoted[1] ?? word)
    if (!existsSync(path)) return word
    // Resolve links in the folder only: a virtual environment's python is a link, and must be run by its own path.
    const place = join(realpathSync(dirname(path)), relative(dirname(path), path))
    if (isInside(realpathSync(root), place)) return shellQuote(join(copyRoot, relative(realpathSync(root), place)))
    outside.push(dirname(path))
    return shellQuote(path)
  })
  return { line, outside }
}

function ownDependencies(): string {
  const folders = createRequire(import.meta.url).resolve.paths('zod') ?? []
  return folders.find((folder) => existsSync(join(folder, 'zod'))) ?? packagePath('node_modules')
}
