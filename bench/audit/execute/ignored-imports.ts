import { join } from 'node:path'
import { NotExecutable } from '../../differential/index.js'
import { kindOf } from '../../files/index.js'
import { pathsImportedBy } from '../../project/index.js'
import { gitIgnoreOf, trackedPaths } from '../../workspace/index.js'
import { readSource } from '../inventory/files.js'

/** Python's build tools write it, and nearly every module of such a package leads to it. */
const VERSION_FILE = /(?:^|\/)_?version\.py$/

/** What code returns goes to the model and the record, and a file that git ignores may hold keys. */
export function refuseIgnored(root: string, imports: readonly string[]): void {
  const [isIgnored, isTracked] = [gitIgnoreOf(root), trackedPaths()]
  const ignored = imports.find(
    (file) => !VERSION_FILE.test(file) && isIgnored(file, false) && !isTracked(join(root, file)),
  )
  if (ignored !== undefined) throw new NotExecutable(`it imports ${ignored}, which git ignores and which may hold keys`)
}

/** The project's files that a file imports, directly or through others. */
export function importsOf(root: string, entry: string): string[] {
  const found = new Set([entry])
  // A set's iterator also visits what is added on the way.
  for (const file of found) {
    for (const path of pathsImportedBy(file, readSource(root, file)))
      if (kindOf(join(root, path)) === 'file') found.add(path)
  }
  return [...found].slice(1)
}
