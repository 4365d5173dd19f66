// Mounts are most of what bubblewrap's start costs, and most of them would be small files in /etc.
import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { attempt } from '../../files/index.js'
import { scanTree } from '../copy/tree.js'
import { isInside } from '../paths.js'
import { makeScratch } from '../scratch.js'
import { systemSettings, type FileRule } from './policy.js'
import { NAME_SERVICE } from './toolchain.js'

const MOST_ENTRIES = 100
const READ_BY_ALL = 0o004

interface Settings {
  folder: string
  /** The rules that the folder stands for. */
  copied: Set<FileRule>
}

let settings: Settings | undefined

/** Rules that show a command the same files. A mount that a later one covers is dropped, and /etc is one copy. */
export function withFewerMounts(all: readonly FileRule[]): FileRule[] {
  const isCovered = (rule: FileRule, index: number): boolean =>
    rule.kind !== 'link' && all.some((later, at) => at > index && later.at === rule.at && later.kind === rule.kind)
  const rules = all.filter((rule, index) => !isCovered(rule, index))
  const known: readonly FileRule[] = systemSettings()
  // Any other would need a mount point in the copy, which is read-only.
  if (
    rules.some(
      (rule) =>
        (rule.at === '/' || isInside('/etc', rule.at)) && !known.includes(rule) && !NAME_SERVICE.includes(rule.at),
    )
  )
    return rules
  if (!settings || !existsSync(settings.folder)) settings = copySettings()
  const { folder, copied } = settings
  return [{ kind: 'read', path: folder, at: '/etc' }, ...rules.filter((rule) => !copied.has(rule))]
}

function copySettings(): Settings {
  const [folder, copied] = [makeScratch('etc'), new Set<FileRule>()]
  for (const at of NAME_SERVICE) writeFileSync(join(folder, relative('/etc', at)), '')
  for (const rule of systemSettings().filter(({ at }) => !NAME_SERVICE.includes(at))) {
    const place = join(folder, relative('/etc', rule.at))
    const isFolder = lstatSync(rule.path).isDirectory()
    const entries = scanTree(rule.path)
    // A copy belongs to the user, so it must hold nothing that only another could read.
    const isPublic = (path: string): boolean =>
      ((attempt(() => lstatSync(join(rule.path, path)).mode) ?? 0) & READ_BY_ALL) !== 0
    const isCopied = entries.size <= MOST_ENTRIES && ['', ...entries.keys()].every(isPublic)
    mkdirSync(isFolder ? place : dirname(place), { recursive: true })
    if (isFolder && isCopied) cpSync(rule.path, place, { recursive: true, verbatimSymlinks: true })
    else if (!isFolder) writeFileSync(place, isCopied ? readFileSync(rule.path) : '')
    if (isCopied) copied.add(rule)
  }
  return { folder, copied }
}
