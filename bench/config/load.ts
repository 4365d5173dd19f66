import { isUtf8 } from 'node:buffer'
import { existsSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'
import { configSchema, type Config } from './schema.js'
import { requireOrderableNames } from '../experiment/index.js'
import { InputError, messageOf, packageEntries, parseValue, readBytes } from '../files/index.js'

const DEFAULT_NAMES = ['ts', 'mts', 'js', 'mjs'].map((extension) => `intentbench.config.${extension}`)

/** The named config file, else the one in the current folder, else nothing. */
export async function loadConfig(named: string | undefined): Promise<Config> {
  const path = named ?? DEFAULT_NAMES.find((name) => existsSync(name))
  if (path === undefined) return {}
  requireUtf8(path)
  const config = parseValue(await printingToStderr(() => importDefault(path)), configSchema, path)
  if (!Array.isArray(config.arms)) requireOrderableNames(config.arms, path, { ordered: false })
  return withPathsFrom(dirname(path), config)
}

/** The module loader knows no other encoding, and would garble it without a word. */
function requireUtf8(path: string): void {
  if (isUtf8(readBytes(path, { what: 'config file' }))) return
  throw new InputError(`${path}: this config file is not valid UTF-8. Save it as UTF-8.`)
}

/** What a config file logs is no result. */
async function printingToStderr<Value>(work: () => Promise<Value>): Promise<Value> {
  const usual = globalThis.console
  globalThis.console = new console.Console(process.stderr)
  return work().finally(() => (globalThis.console = usual))
}

async function importDefault(path: string): Promise<unknown> {
  const { createJiti } = await import('jiti')
  const jiti = createJiti(import.meta.url, {
    fsCache: false,
    interopDefault: false,
    alias: packageEntries(),
  })
  const exported = await jiti.import<{ default?: unknown }>(resolve(path)).catch((cause: unknown) => {
    throw new InputError(
      `${path}: this config file failed to load: ${messageOf(cause).replace(/\nRequire stack:[^]*/, '')}`,
      { cause },
    )
  })
  if (exported.default !== undefined) return exported.default
  throw new InputError(`${path}: this config file has no default export. Write: export default defineConfig({ … })`)
}

/** A path in a config file counts from that file's folder. */
function withPathsFrom(folder: string, config: Config): Config {
  const place = (path: string): string => relative('.', resolve(folder, path)) || '.'
  const { out, tasks, pool, files, agentMount, arms } = config
  const defined = arms && !Array.isArray(arms) ? Object.entries(arms) : undefined
  return {
    ...config,
    out: out && place(out),
    tasks: tasks && place(tasks),
    pool: pool && place(pool),
    files: files?.map(place),
    agentMount: agentMount?.map((path) => (path.startsWith('~') ? path : resolve(folder, path))),
    arms: defined
      ? Object.fromEntries(
          defined.map(([name, arm]) => [
            name,
            {
              ...arm,
              prompt: arm.prompt && place(arm.prompt),
              instructions: arm.instructions && place(arm.instructions),
            },
          ]),
        )
      : arms,
  }
}
