import { createReadStream, lstatSync, readFileSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { attempt, decodeText, InputError, MEBIBYTE, withLineFeeds } from '../../files/index.js'
import { compareText } from '../../text/index.js'
import { git, gitIgnoreOf } from '../../workspace/index.js'
import { tagsIn } from './tags.js'

export const LARGEST_SOURCE = 16 * MEBIBYTE
const LONGEST_TAG = 1000

export const NEVER_SOURCE = /(?:^|\/)(?:node_modules|\.git|\.intentbench|\.venv|__pycache__)\/|^generated\/audit\//
const USUALLY_IGNORED = ['node_modules', '.git', '.venv', 'venv', 'dist', 'target', '.next', 'coverage', 'vendor']

export interface Project {
  root: string
  /** All that the audit may read, besides specs and what the user names. */
  files: string[]
}

/** The project's files: those that git tracks or would track, else all outside `.gitignore` and the usual build folders. */
export async function listFiles(root: string): Promise<string[]> {
  const known = await git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root }).catch(
    () => '',
  )
  const files = known === '' ? await walk(root) : [...new Set(known.split('\0'))]
  return files.filter((file) => file !== '' && !NEVER_SOURCE.test(file)).toSorted(compareText)
}

async function walk(root: string): Promise<string[]> {
  const { globSync } = await import('tinyglobby')
  const ignore = USUALLY_IGNORED.map((folder) => `**/${folder}/**`)
  const isIgnored = gitIgnoreOf(root)
  return globSync('**', { cwd: root, dot: true, followSymbolicLinks: false, ignore }).filter(
    (file) => !isIgnored(file, false),
  )
}

/** A file's text. One that is gone, a link, or over `limit` gives none. */
export function readSource(root: string, file: string, limit: number = LARGEST_SOURCE): string {
  const path = join(root, file)
  const stats = entryAt(path)
  return stats?.isFile() && stats.size <= limit ? decodeSource(readFileSync(path)) : ''
}

/** Throws for a file that is too large to read, since leaving it out would report its requirements as having no code. */
export function requireReadable(root: string, file: string): void {
  if ((entryAt(join(root, file))?.size ?? 0) <= LARGEST_SOURCE) return
  throw new InputError(
    `${file}: a requirement's code is in this file, which is over ${LARGEST_SOURCE / MEBIBYTE} MiB and cannot be read. Split it, or if it is generated, have git ignore it.`,
  )
}

/** The text of a source file that mentions `@spec`. Links, binary files and the rest give null. */
export async function readTagged(root: string, file: string): Promise<string | null> {
  const path = join(root, file)
  const stats = entryAt(path)
  if (!stats?.isFile()) return null
  if (stats.size > LARGEST_SOURCE) {
    if (await holdsTag(path)) requireReadable(root, file)
    return null
  }
  const source = decodeText(readFileSync(path))
  return source.includes('@spec') && !source.includes('\0') ? withLineFeeds(source) : null
}

async function holdsTag(path: string): Promise<boolean> {
  let last: string | undefined
  for await (const piece of createReadStream(path, { highWaterMark: MEBIBYTE }) as AsyncIterable<Buffer>) {
    if (last === undefined && decodeText(piece).includes('\0')) return false
    // Without its zero bytes, a tag in UTF-16 reads like any other.
    const text = `${last ?? ''}${piece.toString('latin1').replaceAll('\0', '')}`
    if (text.includes('@spec') && tagsIn(text).length > 0) return true
    last = text.slice(-LONGEST_TAG)
  }
  return false
}

/** Git still lists what was deleted, even where a file has taken its folder's place. */
function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path))
}

/** A byte that does not decode, such as Latin-1 in an old comment, is no reason to lose the file's tags. */
export function decodeSource(bytes: Buffer): string {
  return withLineFeeds(decodeText(bytes))
}

/** The names that the project's own imports could start with. */
export function moduleNames(files: readonly string[]): Set<string> {
  return new Set(
    files.flatMap((file) =>
      file
        .replace(/\.\w+$/, '')
        .replaceAll('-', '_')
        .split('/'),
    ),
  )
}
