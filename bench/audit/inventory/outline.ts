import type { Lines } from './regions.js'
import { TEST_MARK } from './test-code.js'

/** A named piece of a file. Its lines leave out the comments above it, which start at `headLine`. */
export interface Outlined extends Lines {
  /** With the names round it: `Session.expire`. */
  symbol: string
  name: string
  headLine: number
  /** A class, a module or a group of tests, whose members are symbols too. */
  container: boolean
  /** Test code by its own look, such as a Rust test module. */
  test: boolean
}

const MODIFIERS = String.raw`(?:(?:export|default|async|public|private|protected|internal|static|final|abstract|override|open|sealed|data|suspend|unsafe|const|extern|declare|local|partial|defp?|pub(?:\([\w: ]+\))?) ){0,5}?`
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`
const FUNCTION = new RegExp(
  String.raw`^${MODIFIERS}(?:function\*?|defp?|fn|func|fun|sub) (?:<[^>]*> )?(?:\(\w* ?\*?(\w+)[^)]*\) )?(?:(\w+)[.:])?(${NAME})`,
  'u',
)
const CONTAINER = new RegExp(
  String.raw`^${MODIFIERS}(?:(?:class|trait|module|defmodule|mod|object|namespace|extension|actor) |impl(?:<.*?>)? (?:.* for )?)(${NAME})(?![\w$]| ?[;=])`,
  'u',
)
const TYPE = new RegExp(
  String.raw`^${MODIFIERS}(?:struct|enum(?: class)?|interface|type|record|protocol) (${NAME})(?![\w$]| \*?\w+\()`,
  'u',
)
const VARIABLE = new RegExp(
  String.raw`^${MODIFIERS}(?:(?:let|var|val) |#define (?=\w+ ))?(${NAME})(?: ?:[^=]+)? ?=(?!=)`,
  'u',
)
const METHOD = new RegExp(String.raw`^(?:[\w<>\[\],.*&?:]+ ){0,8}[*&#]?(?:(\w+)::)?(${NAME})(?:<[^(]*>)?\(`, 'u')
/** `it('expires', …)` and `app.get('/login', …)`, which have only their text for a name. */
const TITLED = /^([\w.]+)\( ?(['"`])(.{1,200}?)\2 ?(?:,.*(?:=>|\bfunction\b|,$)|\) ?\{)/
const TEST_CALL = /^(?:it|test|specify|describe|suite|context)\b/
const GROUP_CALL = /^(?:test\.)?(?:describe|suite|context)\b/
const KEYWORD = /^(?:if|else|elif|for|while|switch|catch|return|await|new|throw|do|with|when|assert|import|super)\b/
const HEAD = /^(?:\/[/*]|\*|#|--|@|\[\w.*\]$)/
const COMMENT = /^(?:\/[/*]|\*|#(?!\[)|--)/
const CLOSER = /^(?:[{})\]>]|(?:end|where)\b)/
/** One-line strings and comments come first, so that a mark inside them opens nothing. */
const QUOTED =
  /"""[^]*?"""|'''[^]*?'''|r#"(?<!\wr#")[^]*?"#|"(?:[^"\\\n]|\\[^]){0,2000}"|'(?:[^'\\\n]|\\.){0,400}'|\/\/.*|#(?<!\S#) .*|\/\*(?<!\S\/\*)[^]*?\*\/|`(?:[^`\\]|\\[^]){0,20000}`/g
const LONGEST_DECLARATION = 300

type Declared = Pick<Outlined, 'name' | 'container' | 'test'> & { owner?: string | undefined }

/**
 * A file's symbols in source order, by layout alone: a declaration runs to the next line that is indented no deeper.
 * It needs no grammar, so it reads any language, and thousands of files a second.
 */
export function outlineOf(source: string): Outlined[] {
  const lines = source.split('\n')
  const quoted = quotedRows(source)
  const found: Outlined[] = []
  const open: { entry: Outlined; indent: number }[] = []
  let above: string[] = []
  for (const [row, line] of lines.entries()) {
    const indent = line.search(/\S/)
    const text = line.slice(indent, indent + LONGEST_DECLARATION).trimEnd()
    if (indent < 0) above = []
    else if (quoted.has(row) ? above.length > 0 : COMMENT.test(text)) above.push(text)
    else {
      const closes = CLOSER.test(text)
      while (!quoted.has(row) && (open.at(-1)?.indent ?? -1) >= indent + Number(closes)) open.pop()
      for (const { entry } of open) entry.endLine = row + 1
      const parent = open.at(-1)?.entry
      const declared = quoted.has(row) || closes ? null : declarationOf(text, indent, parent)
      if (declared) {
        const { name, owner, container, test } = declared
        const decorator = above.findIndex((head) => !COMMENT.test(head))
        const entry = {
          symbol: [parent?.symbol, owner, name].filter(Boolean).join('.'),
          name,
          container,
          test: test || (parent?.test ?? false) || above.some((head) => TEST_MARK.test(head)),
          headLine: row + 1 - above.length,
          startLine: row + 1 - (decorator < 0 ? 0 : above.length - decorator),
          endLine: row + 1,
        }
        found.push(entry)
        open.push({ entry, indent })
      }
      above = !declared && HEAD.test(text) ? [...above, text] : []
    }
  }
  return found
}

function declarationOf(text: string, indent: number, parent: Outlined | undefined): Declared | null {
  if (parent && !parent.container) return null
  const plain = { container: false, test: false }
  const [, call, , title] = TITLED.exec(text) ?? []
  if (call && title) {
    const test = TEST_CALL.test(call)
    return { name: test ? title : `${call} ${title}`, container: GROUP_CALL.test(call), test }
  }
  // A group of tests holds statements, which declare nothing.
  if (parent?.test && !/^(?:pub |async )*(?:fn|def|mod) /.test(text)) return null
  const [, receiver, scope, name] = FUNCTION.exec(text) ?? []
  if (name) return { ...plain, name, owner: receiver ?? scope }
  const container = CONTAINER.exec(text)?.[1]
  if (container) return { name: container, container: true, test: false }
  const type = TYPE.exec(text)?.[1]
  if (type) return { ...plain, name: type }
  if (KEYWORD.test(text)) return null
  const variable = indent === 0 || (parent && text.includes('=>')) ? VARIABLE.exec(text)?.[1] : undefined
  if (variable) return /\brequire\(/.test(text) ? null : { ...plain, name: variable }
  const [head = '', owner, method] = METHOD.exec(text) ?? []
  const defines = parent ? /[{(,)]$/.test(text) : indent === 0 && head.includes(' ') && !text.endsWith(';')
  return method && defines && !text.includes(' = ') ? { ...plain, name: method, owner } : null
}

/** The rows that begin inside a string or a block comment, whose indentation means nothing. */
function quotedRows(source: string): Set<number> {
  const rows = new Set<number>()
  let row = 0
  let lineEnd = source.indexOf('\n')
  for (const { 0: text, index } of source.matchAll(QUOTED)) {
    for (; lineEnd >= 0 && lineEnd < index + text.length; lineEnd = source.indexOf('\n', lineEnd + 1)) {
      row++
      if (lineEnd >= index) rows.add(row)
    }
  }
  return rows
}
