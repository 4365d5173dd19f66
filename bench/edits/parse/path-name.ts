import type { Fence } from './fence.js'
import type { PathName } from './section.js'

const LONGEST_PATH_LINE = 1024
const MOST_LAYERS = 8
const MOST_READINGS = 16
const LEADERS =
  /^(?:#{1,6} |[-*>] |\d{1,3}[.)] |\/\/ |-- |(?:new |create |edit |update )?(?:file ?name|file ?path|file|path) ?: ?(?!\*))/i
const WRAPPERS = [
  /^\*\*(.+)\*\*$/,
  /^\*([^*].*)\*$/,
  /^`(.+)`$/,
  /^"(.+)"$/,
  /^'(.+)'$/,
  /^<!--(.+)-->$/,
  /^\/\*(.+)\*\/$/,
  /^<(?:path|file)>(.+)<\/(?:path|file)>$/,
  /^[=-]{3,9} (.+?)(?: [=-]{3,9})?$/,
  /^\p{Extended_Pictographic}\uFE0F? (.+)$/u,
  /^(.+) \((?:new|new file|created|modified|updated|edited)\)$/i,
  // These characters can be part of a file name too, so they are removed only around a name with an extension.
  /^\[(.*\w\.\w+)\](?:\([^()]*\))?$/,
  /^<(.*\w\.\w+)>$/,
  /^__(.*\w\.\w+)__$/,
  /^_(.*\w\.\w+)_$/,
]
const PROSE =
  /^(?:[A-Z]|(?:add|also|and|create|edit|file|finally|here|in|make|new|next|now|save|the|then|write) )| (?:as|called|in|into|is|named|to) \S+$/
const MENTION = /[\w)\]]\.[A-Za-z]|\w\/\w|[A-Z][a-z]+file\b|\b[A-Z]{4,}\b|\bfiles?\b/
const HINTS_AT_FILE = /(?:^|[\s`])\.[a-z]|\b(?:modules?|scripts?|tests?|config|template|stylesheet)\b/i
const LINKING_WORD = /^(?:also|and|finally|next|second|then|third|\d*)\W*$/i

/** The line, then what is left as each layer of decoration comes off. */
function peel(line: string, layers = MOST_LAYERS): string[] {
  const text = line.trim()
  const inner = WRAPPERS.map((wrapper) => wrapper.exec(text)?.[1]).find((found) => found !== undefined)
  const next =
    inner ??
    text
      .replace(/^\*\*([\w ]+):?\*\*:? /, '$1: ')
      .replace(LEADERS, '')
      .replace(/:$/, '')
  return next === text || next === '' || layers === 0 ? [text] : [text, ...peel(next, layers - 1)]
}

/** A path that a header names, so it is known to be one. */
export function statedName(written: string): PathName {
  const readings = written.length > LONGEST_PATH_LINE ? [written] : peel(written)
  return { literal: written, readings: [...new Set([written, ...readings])], fresh: readings.at(-1) ?? written }
}

/** Nothing confirms the name of a new file, so a line that could be a sentence is not taken for one. */
function readsAsPath(path: string, line: string): boolean {
  if (/[.,!?;]$|[`*<>|:"]/.test(path)) return false
  if (line.includes(`\`${path}\``)) return true
  if (/\s/.test(path)) return /\.\w+$/.test(path) && !PROSE.test(path) && path.split(' ').length <= 4
  return /[./]|^[A-Z][a-z]+file$|^[A-Z_-]{4,}$/.test(path) || (path === line && /^[a-z][\w-]*$/.test(path))
}

function nameOnLine(line: string): PathName {
  if (line.length > LONGEST_PATH_LINE) return { readings: [] }
  const readings = peel(line)
  const bare = readings.at(-1) ?? ''
  return { literal: line.replace(/\r$/, ''), readings, ...(readsAsPath(bare, line.trim()) && { fresh: bare }) }
}

/** "```python:src/a.py", "```js title="a.js"" or "```src/a.py". */
function nameOnFence({ info, kind }: Fence): string | undefined {
  const path = /^(?:[\w+#-]+[: ] ?)?(?:(?:title|file|filename|path)=)?"?([^\s"=]+)"?$/.exec(info)?.[1]
  return kind !== 'heredoc' && path && /[./]/.test(path) ? path : undefined
}

/** "In `src/a.py`, change the limit:", when the sentence names nothing else that could be a file. */
function nameInSentence(line: string): string | undefined {
  const quoted = line.includes('`') ? line : line.trimEnd().replace(/ (\S{1,200}):$/, ' `$1`')
  const [before = '', path = '', after = '', ...more] = quoted.split('`')
  const rest = `${before} ${after}`.replace(/\bfile\b/, '')
  return more.length === 0 && MENTION.test(path) && !MENTION.test(rest) && !/[.!?] \w/.test(rest) ? path : undefined
}

/**
 * The file that a SEARCH/REPLACE block is for, from the `lead`: the lines of prose since the last edit.
 * A block that names none is for the same file as the block before it, unless the prose may speak of another.
 */
export function blockName(lead: readonly string[], fence: Fence | undefined, previous: PathName | undefined): PathName {
  const last = lead.at(-1)
  const own = last === undefined ? { readings: [] } : ownName(last, lead.at(-2))
  const onFence = fence && nameOnFence(fence)
  if (own.fresh !== undefined) return onFence === undefined || onFence === own.fresh ? own : { readings: [] }
  if (onFence !== undefined) return { readings: [onFence], fresh: onFence }
  const mentions = lead.filter((line) => MENTION.test(line))
  const inherited = lead.some(mayNameFile) ? [] : (previous?.readings ?? [])
  const others = mentions.length === 0 ? inherited : nameInProse(mentions, last ?? '')
  return { ...own, readings: [...own.readings, ...others].slice(0, MOST_READINGS) }
}

/** A bare word under a path is a remark or a language, and no name for a new file. */
function ownName(line: string, above: string | undefined): PathName {
  const { fresh, ...name } = nameOnLine(line)
  const remark = /^[a-z][\w-]*$/.test(fresh ?? '') && nameOnLine(above ?? '').fresh !== undefined
  return fresh === undefined || remark ? name : { ...name, fresh }
}

function mayNameFile(line: string): boolean {
  const bare = nameOnLine(line).readings.at(-1) ?? ''
  return HINTS_AT_FILE.test(line) || (!bare.includes(' ') && !LINKING_WORD.test(bare))
}

/** A heading with the path and then a remark, or one sentence that holds the path. */
function nameInProse(mentions: readonly string[], last: string): string[] {
  const headings = mentions.flatMap((line) => nameOnLine(line).fresh ?? [])
  if (headings.length > 0) return mentions.length === 1 ? headings : []
  const path = nameInSentence(last)
  return path === undefined ? [] : [path]
}
