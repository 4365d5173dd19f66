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

export const packageVersion: string = readJson(packagePath('package.json'), z.object({ version: z.string() }), {
  what: 'package manifest',
}).version
