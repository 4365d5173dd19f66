import { unquotePath } from '../../workspace/index.js'
import { fromBytes } from '../bytes.js'
import { Refusal } from '../outcome.js'
import type { Passage } from './passage.js'
import { statedName } from './path-name.js'
import type { PathName } from './section.js'

const EXTENDED =
  /^(index|similarity index|dissimilarity index|(?:new|deleted) file mode|(?:old|new) mode|(?:rename|copy) (?:from|to)|Binary files|GIT binary)\b ?(.*)/
const EMPTY_BLOB = 'e69de29'
const NO_FILE = /^(?:[ab]\/)?\/?dev\/null$/

export interface FileHeader {
  action: 'create' | 'delete' | 'update'
  name: PathName
  moveTo?: PathName
  executable: boolean
  /** It began with `diff --git`, so the next file's header will too. */
  git: boolean
  /** Git writes such a header only above hunks. */
  needsHunks: boolean
  next: number
}

export function startsGitHeader(line: string): boolean {
  return line.startsWith('diff --git ')
}

export function isNamePair(first: string, second: string): boolean {
  return /^--- +\S/.test(first) && /^\+\+\+ +\S/.test(second)
}

/** Removing "-- x" and adding "++ y" looks like a file header. These pairs of lines are almost surely real headers. */
export function isPlainlyNamePair(first: string, second: string): boolean {
  if (!isNamePair(first, second)) return false
  const [from, to] = [nameOn(first), nameOn(second)]
  if (NO_FILE.test(from) || NO_FILE.test(to)) return true
  return (from.startsWith('a/') && to.startsWith('b/')) || (from === to && /^\S*$/.test(from) && /\w[./]\w/.test(from))
}

const unquote = (written: string): string => unquotePath(written, fromBytes)

function nameOn(line: string): string {
  const [written = ''] = line.slice(4, 8192).split('\t', 1)
  return unquote(written.trim().replace(/ {1,9}\d{4}-\d\d-\d\d[ T]\d\d:\d\d[\d:. Z+-]{0,30}$/, ''))
}

export function readFileHeader(passage: Passage, start: number): FileHeader {
  const git = startsGitHeader(passage.line(start))
  const pairAt = git ? passage.find(start + 1, (line) => !EXTENDED.test(line)) : start
  const fields = new Map(
    passage.body(start + 1, pairAt).map((line): [string, string] => {
      const [, key = '', value = ''] = EXTENDED.exec(line) ?? []
      return [key, unquote(value.trimEnd())]
    }),
  )
  refuseUnsupported(fields)
  const paired = isNamePair(passage.line(pairAt), passage.line(pairAt + 1))
  const [from, to] = paired
    ? [nameOn(passage.line(pairAt)), nameOn(passage.line(pairAt + 1))]
    : gitNames(passage.line(start))
  const common = {
    git,
    executable: fields.get('new file mode') === '100755',
    needsHunks: paired || changesContent(fields),
    next: paired ? pairAt + 2 : pairAt,
  }
  if (NO_FILE.test(from) || fields.has('new file mode'))
    return { ...common, action: 'create', name: soleName(to, 'b/') }
  if (NO_FILE.test(to) || fields.has('deleted file mode'))
    return { ...common, action: 'delete', name: soleName(from, 'a/') }
  const [source, target] = [fields.get('rename from'), fields.get('rename to')]
  if (source === undefined && target === undefined) return { ...common, action: 'update', name: sharedName(from, to) }
  const agree = !paired || ([source, `a/${source}`].includes(from) && [target, `b/${target}`].includes(to))
  if (source === undefined || target === undefined || !agree) throw twoNames()
  return { ...common, action: 'update', name: exactName(source), moveTo: exactName(target) }
}

function changesContent(fields: ReadonlyMap<string, string>): boolean {
  return (
    (fields.get('similarity index') ?? '100%') !== '100%' || !(fields.get('index') ?? EMPTY_BLOB).includes(EMPTY_BLOB)
  )
}

function refuseUnsupported(fields: ReadonlyMap<string, string>): void {
  const mode = fields.get('new file mode') ?? fields.get('deleted file mode') ?? '100644'
  const other = ['old mode', 'new mode', 'copy from', 'copy to', 'Binary files', 'GIT binary'].some((key) =>
    fields.has(key),
  )
  if (!other && mode.startsWith('100')) return
  throw new Refusal(
    'unsupported',
    'Mode changes, copies, links and binary patches are not applied. Send only changes to the text of files.',
  )
}

/** Without a rename both names are the same, so the line splits in the middle, whatever spaces it holds. */
function gitNames(line: string): [string, string] {
  const names = line.slice('diff --git '.length).trimEnd()
  const middle = names.length >> 1
  return [unquote(names.slice(0, middle)), unquote(names.slice(middle + 1))]
}

function exactName(path: string): PathName {
  return { literal: path, readings: [path], fresh: path }
}

function soleName(written: string, prefix: string): PathName {
  if (NO_FILE.test(written))
    throw new Refusal('no-path', 'A diff names no file. Put its path after "--- a/" or "+++ b/".')
  if (written.startsWith(prefix)) return exactName(written.slice(prefix.length))
  const { readings, fresh } = statedName(written)
  return /^[ab]\//.test(written) || fresh === undefined ? { readings } : { readings, fresh }
}

function sharedName(from: string, to: string): PathName {
  if (from === to) return { readings: statedName(from).readings }
  if (from.startsWith('a/') && to === `b/${from.slice(2)}`) return exactName(from.slice(2))
  if (from === `a/${to}` || [`${to}.orig`, `${to}.bak`].includes(from)) return { readings: [to] }
  if (to === `b/${from}`) return { readings: [from] }
  throw twoNames()
}

function twoNames(): Refusal {
  return new Refusal(
    'malformed',
    'A diff header names two files. Write "--- a/PATH" and "+++ b/PATH" with one path; to rename, add "diff --git", "rename from" and "rename to" lines.',
  )
}
