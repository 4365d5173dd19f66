import { quotePath } from '../../workspace/index.js'
import { isUnicode } from '../bytes.js'
import type { FileChange } from '../outcome.js'
import { binaryPatch } from './binary.js'
import { hunksBetween } from './hunks.js'

/** A unified diff of these changes that `git apply` accepts. It is empty when nothing changes. */
export function synthesizeDiff(changes: readonly FileChange[]): string {
  const sources = new Set(changes.map(({ movedFrom }) => movedFrom))
  const originals = new Map(changes.map(({ path, before }) => [path, before]))
  return changes
    .filter(({ path, before, after }) => before !== after && !sources.has(path))
    .map((change) => diffFile({ ...change, before: originals.get(change.movedFrom ?? change.path) ?? null }))
    .join('')
}

function diffFile(change: FileChange): string {
  const { path, movedFrom = path, before, after } = change
  const [oldName, newName] = [quotePath(`a/${movedFrom}`), quotePath(`b/${path}`)]
  const header = `diff --git ${oldName} ${newName}\n${extendedHeader(change)}`
  const hunks = hunksBetween(before ?? '', after ?? '')
    .map((hunk) => `${hunk.header}\n${hunk.body}`)
    .join('')
  if (hunks === '') return header
  if (!isUnicode(hunks) || hunks.includes('\0')) return header + binaryPatch(before, after)
  return `${header}--- ${label(oldName, before)}\n+++ ${label(newName, after)}\n${hunks}`
}

function extendedHeader({ path, movedFrom, before, after, mode = 0 }: FileChange): string {
  if (movedFrom !== undefined) return `rename from ${quotePath(movedFrom)}\nrename to ${quotePath(path)}\n`
  if (before !== null && after !== null) return ''
  return `${before === null ? 'new' : 'deleted'} file mode ${mode & 0o100 ? '100755' : '100644'}\n`
}

/** A tab ends a name that holds spaces. */
function label(name: string, text: string | null): string {
  if (text === null) return '/dev/null'
  return name.includes(' ') ? `${name}\t` : name
}
