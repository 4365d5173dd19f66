import { existsSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'

const found = new Map<string, string>()

/**
 * The absolute path of a program that runs outside the sandbox. A command's own PATH begins in its copy,
 * where an agent could have put a program of the same name. Throws if there is none.
 */
export function systemProgram(name: string, alsoIn: readonly string[] = []): string {
  const folders = [...(process.env['PATH'] ?? '').split(delimiter).filter((folder) => isAbsolute(folder)), ...alsoIn]
  const path = found.get(name) ?? folders.map((folder) => join(folder, name)).find((place) => existsSync(place))
  if (path === undefined) throw Object.assign(new Error(`${name} is not on PATH`), { code: 'ENOENT', path: name })
  found.set(name, path)
  return path
}
