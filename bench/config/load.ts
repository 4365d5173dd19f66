import { existsSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'
import { z } from 'zod'
import { readWithImports } from '../experiment/index.js'
import { InputError, messageOf, packageEntries, parseValue, requireUtf8 } from '../files/index.js'
import type { InstrumentConfig } from '../instrument/index.js'
import { instruments } from '../instruments.js'
import { sharedKeys, type Config } from './schema.js'

const DEFAULT_NAMES = ['ts', 'mts', 'js', 'mjs'].map((extension) => `intentbench.config.${extension}`)

/** The named config file, else the one in the current folder, else nothing. */
export async function loadConfig(named: string | undefined): Promise<Config> {
  const path = named ?? DEFAULT_NAMES.find((name) => existsSync(name))
  if (path === undefined) return {}
  requireUtf8(path, { what: 'config file' })
  // Only to refuse an import that would load garbled.
  readWithImports(path)
  const parts = await instrumentConfigs()
  const schema = z.strictObject(sharedKeys).extend(merged(parts.map(({ keys }) => keys)))
  const config = parseValue(await printingToStderr(() => importDefault(path)), schema, path)
  const locate = (given: string): string => relative('.', resolve(dirname(path), given)) || '.'
  const { out, files } = z.object(sharedKeys).pick({ out: true, files: true }).parse(config)
  return {
    ...config,
    out: out && locate(out),
    files: files?.map(locate),
    ...merged(parts.map((part) => part.read?.(config, { path, locate }))),
  }
}

export type ConfiguredFlags = Pick<Config, 'files' | 'suite' | 'gates'> & Record<string, unknown>

/** The config as the flags of a run, without what the `typed` flags replace. */
export async function configuredFlags(config: Config, typed: Record<string, unknown>): Promise<ConfiguredFlags> {
  const parts = Object.keys(config).length > 0 ? await instrumentConfigs() : []
  return { ...config, ...merged(parts.map((part) => part.asFlags?.(config, typed))) }
}

function instrumentConfigs(): Promise<InstrumentConfig[]> {
  return Promise.all(instruments.flatMap(({ config }) => config?.().then((loaded) => loaded.config) ?? []))
}

function merged<Value>(objects: (Record<string, Value> | undefined)[]): Record<string, Value> {
  return Object.fromEntries(objects.flatMap((object) => Object.entries(object ?? {})))
}

/** Standard output is for results, so what a config file logs goes to standard error. */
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
