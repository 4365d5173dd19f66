import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || folder === dirname(folder) ? folder : findRoot(dirname(folder))
}

const root = findRoot(dirname(fileURLToPath(import.meta.url)))

/** A path inside this package, the same from the source and from `dist/`. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts)
}

// Our own file, read at every start: it needs no decoder and no schema.
const manifest: { version: string; exports: Record<string, string | { default: string }> } = JSON.parse(
  readFileSync(packagePath('package.json'), 'utf8'),
)

export const packageVersion: string = manifest.version

/** The built file behind each import of this package, longest name first: `intentbench` is a prefix of the others. */
export function packageEntries(): Record<string, string> {
  const entries = Object.entries(manifest.exports).flatMap(([subpath, target]): [string, string][] =>
    typeof target === 'string' ? [] : [[`intentbench${subpath.slice(1)}`, packagePath(target.default)]],
  )
  return Object.fromEntries(entries.toSorted(([a], [b]) => b.length - a.length))
}
