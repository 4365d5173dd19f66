import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, isAbsolute, resolve } from 'node:path'
import { attempt } from '../../files/index.js'

const found = new Map<string, string>()

/** The folders on PATH that mean the same wherever a command starts. */
export function absolutePathFolders(env: NodeJS.ProcessEnv = process.env): string[] {
  return pathFolders(env).filter((folder) => isAbsolute(folder))
}

/** Where a program is on the user's PATH. A program of the same name in a task's copy is never taken for it. */
export function findProgram(name: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  return programIn(pathFolders(env), name)
}

/**
 * The absolute path of a program that runs outside the sandbox. A command's own PATH begins in its copy,
 * where an agent could have put a program of the same name. Throws if there is none.
 */
export function systemProgram(name: string, alsoIn: readonly string[] = []): string {
  const path = found.get(name) ?? programIn([...absolutePathFolders(), ...alsoIn], name)
  if (path === undefined) throw Object.assign(new Error(`${name} is not on PATH`), { code: 'ENOENT', path: name })
  found.set(name, path)
  return path
}

function pathFolders(env: NodeJS.ProcessEnv): string[] {
  return [...new Set((env['PATH'] ?? '').split(delimiter))].filter(Boolean)
}

/** As in a shell, a folder or a file that cannot be run does not hide a later program. */
export function programIn(folders: readonly string[], name: string): string | undefined {
  const isRunnable = (path: string): boolean => {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  }
  return folders.map((folder) => resolve(folder, name)).find((path) => attempt(() => isRunnable(path)))
}
