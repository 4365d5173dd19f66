import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { z } from 'zod'
import { readJson } from './data.js'

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || folder === dirname(folder) ? folder : findRoot(dirname(folder))
}

const root = findRoot(dirname(fileURLToPath(import.meta.url)))

/** A path inside this package, the same from the source and from `dist/`. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts)
}

const manifest = readJson(
  packagePath('package.json'),
  z.object({
    version: z.string(),
    exports: z.record(z.string(), z.union([z.string(), z.object({ default: z.string() })])),
  }),
  { what: 'package manifest' },
)

export const packageVersion: string = manifest.version

/** The built file behind each import of this package, the longest name first, so that `intentbench` shadows no other. */
export function packageEntries(): Record<string, string> {
  const entries = Object.entries(manifest.exports).flatMap(([subpath, target]): [string, string][] =>
    typeof target === 'string' ? [] : [[`intentbench${subpath.slice(1)}`, packagePath(target.default)]],
  )
  return Object.fromEntries(entries.toSorted(([a], [b]) => b.length - a.length))
}
