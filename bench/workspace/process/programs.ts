import { existsSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'

const found = new Map<string, string>()

/**
 * The absolute path of a program that runs outside the sandbox. A command's own PATH begins in its copy,
 * where an agent could have put a program of the same name.
 */
export function systemProgram(name: string): string {
  const folders = (process.env['PATH'] ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  const path = found.get(name) ?? folders.map((folder) => join(folder, name)).find((place) => existsSync(place))
  if (path !== undefined) found.set(name, path)
  return path ?? join('/usr/bin', name)
}
