import { wholeFile, type Region } from './regions.js'

const OPENER = /\/\/|\/\*|<!--|\{\{\/\*|\{#|<%?#|\{\{!|@\*|\(\*|\{-|"""|(?:^|\s)(?:#|--|;|%|REM\b)|^\s*(?:\*|'|::)/
const COMMENT_LINE = /^\s*(?:\/\/|\/\*|\*|<!--|\{#|<%?#|\{\{!|@\*|#(?![[a-z]|\w+\s*\{)|--(?!\w)|;|%|REM\b|\(\*|\{-)/
const BLOCK_COMMENT = /\/\*|\*\/|<!--|-->|<#|#>|"""|--\[\[|^\]\]|^=begin|^=end/gm
const PREAMBLE =
  /^(?:import|package|using|require|use|namespace|library|from|#import|set -|param\b|<\?php|<!doctype)\b/i
const DECORATION = /^\s*(?:@\w|\[\w.*\]\s*$|#\[)/
const CLOSER =
  /^\s*(?:[})\]]|\{(?![{%#])|<\/|[{<]%-? *(?:end\w*|else|elif|elsif)\b|(?:end|fi|done|esac|else|elif|elsif|rescue|ensure|then|do)\b|\$\$)/i
const DEFINITION = /\b(?:func|fun|function|def|sub|fn|it|test|describe)\b/i
const SHELL = /\.(?:sh|bash|zsh|ps1|ya?ml)$/
const HEADER_ROWS = 4

interface PlainFile {
  file: string
  source: string
  lines: string[]
}

/**
 * The region of a tag in a language without a grammar here, by layout alone: the statement below the comment, with
 * every line that is indented under it and its closing lines.
 */
export function plainRegionAt({ file, source, lines }: PlainFile, offset: number, row: number): Region | null {
  const line = lines[row] ?? ''
  const before = source.slice(source.lastIndexOf('\n', offset) + 1, offset)
  // Scripts embed prose and globs, in which other languages' marks mean nothing.
  const script = SHELL.test(file)
  const opener = (script ? /(?:^|\s)<?#/ : OPENER).exec(before)
  const blockEnd = script && !file.endsWith('.ps1') ? null : endOfBlockComment(source, offset)
  if (blockEnd === null && (!opener || isQuoted(before.slice(0, opener.index)))) return null
  if (opener && before.slice(0, opener.index).trim() !== '') return blockFrom(lines, row)
  const lastCommentRow = row + (blockEnd === null ? 0 : source.slice(offset, blockEnd).split('\n').length - 1)
  const next = nextRow(lines, lastCommentRow, 1)
  const previous = nextRow(lines, row, -1)
  const apart = next !== null && lines.slice(lastCommentRow, next).some((text) => text.trim() === '')
  const opensFile =
    previous === null ||
    (row < HEADER_ROWS && indentOf(line) === 0) ||
    (blockEnd !== null && isAllComment(source, offset))
  if (next === null || PREAMBLE.test(lines[next] ?? '') || (opensFile && apart))
    return { ...wholeFile(source), test: false }
  if (/\.sql$/i.test(file)) return sqlStatementFrom(lines, next)
  const opened = previous === null ? '' : (lines[previous] ?? '')
  const opensFunction =
    DEFINITION.test(opened) && indentOf(opened) < indentOf(line) && !DEFINITION.test(lines[next] ?? '')
  return blockFrom(lines, opensFunction && previous !== null ? previous : next)
}

/** Clauses of SQL stand at the margin, so a statement there runs to its semicolon. */
function sqlStatementFrom(lines: string[], first: number): Region {
  const block = blockFrom(lines, first)
  if (indentOf(lines[first] ?? '') > 0) return block
  const end = lines.findIndex((line, row) => row >= block.endLine - 1 && /;\s*(?:--.*)?$/.test(line))
  return { ...block, endLine: Math.max(block.endLine, end + 1) }
}

function isQuoted(code: string): boolean {
  return ['"', "'", '`'].some((quote) => code.split(quote).length % 2 === 0) || /<\w[^<>]*>$/.test(code.slice(-200))
}

/** Where the block comment around `offset` ends; null outside one. */
function endOfBlockComment(source: string, offset: number): number | null {
  const marks = [...source.slice(Math.max(0, offset - 5000), offset).matchAll(BLOCK_COMMENT)]
  const last = marks.at(-1)
  const closers: Record<string, string> = { '/*': '*/', '<!--': '-->', '<#': '#>', '--[[': ']]', '=begin': '=end' }
  const inDocString = marks.filter(([mark]) => mark === '"""').length % 2 === 1
  const closer = inDocString ? '"""' : closers[last?.[0] ?? '']
  const end = closer === undefined ? -1 : source.indexOf(closer, offset)
  return end < 0 ? null : end
}

function isAllComment(source: string, offset: number): boolean {
  const head = source.slice(0, offset).trimStart()
  return COMMENT_LINE.test(head) && !/\*\/|-->|#>/.test(head)
}

/** The nearest row of code above or below. */
function nextRow(lines: string[], from: number, step: 1 | -1): number | null {
  for (let row = from + step; row >= 0 && row < lines.length; row += step) {
    const line = lines[row] ?? ''
    if (line.trim() !== '' && !COMMENT_LINE.test(line)) return row
  }
  return null
}

function indentOf(line: string): number {
  return line.search(/\S/)
}

function blockFrom(lines: string[], first: number): Region {
  const indent = indentOf(lines[first] ?? '')
  // Markup may hold unindented text, so an element runs to its closing tag.
  const element = /^\s*<([a-z][\w-]*)[^<>]*>\s*$/i.exec(lines[first] ?? '')?.[1]
  const closing = element ? lines.indexOf(`${lines[first]?.slice(0, indent)}</${element}>`, first) : -1
  if (closing > 0) return { startLine: first + 1, endLine: closing + 1, test: false }
  let last = first
  for (let row = nextRow(lines, last, 1); row !== null; row = nextRow(lines, last, 1)) {
    const [line, above] = [lines[row] ?? '', lines[last] ?? '']
    const decorated = DECORATION.test(above) && !/[{=]/.test(above.replace(/\(.*\)/, '')) && indentOf(above) === indent
    const continued = row === last + 1 && /[,\\|(]$/.test(above.trimEnd())
    const closes = indentOf(line) === indent && CLOSER.test(line)
    if (indentOf(line) <= indent && !closes && !decorated && !continued) break
    last = row
  }
  return { startLine: first + 1, endLine: last + 1, test: false }
}
