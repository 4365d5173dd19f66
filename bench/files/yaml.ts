import { createRequire } from 'node:module'
import type * as Yaml from 'yaml'
import { InputError, messageOf } from './errors.js'
import { refuseFence } from './text.js'

// Loaded on first use: a run that reads only valid JSON should not pay for the YAML parser at start-up.
const load: (name: 'yaml') => typeof Yaml = createRequire(import.meta.url)

const QUOTE_IT = 'If this is text, put it in quotes.'
const CURES: Partial<Record<Yaml.ErrorCode, string>> = {
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: 'Put text that holds a colon in quotes, and check the indentation.',
  UNEXPECTED_TOKEN: QUOTE_IT,
  BAD_DQ_ESCAPE: 'Use single quotes, or double the backslash.',
  TAB_AS_INDENT: 'Indent with spaces.',
}

const WORDS = /\s|^\p{L}+\p{P}?$/u
const HASH_IN_TEXT = /[ \t]*#[^\s#]/y

/** Given the keys that lead to a value, says whether it is text. As text, `007` and `3.10` keep their digits. */
export type IsText = (keys: readonly string[]) => boolean

/** Well-formed YAML, with the lines of its parts. */
export class YamlText {
  readonly contents: unknown
  readonly #text: string
  readonly #source: string
  readonly #document: Yaml.Document
  readonly #lines: Yaml.LineCounter

  constructor(text: string, source: string, isText?: IsText) {
    refuseFence(text, source)
    const { LineCounter, parseDocument } = load('yaml')
    this.#text = text
    this.#source = source
    this.#lines = new LineCounter()
    // The library's own check for repeated keys is quadratic.
    const options = { lineCounter: this.#lines, merge: true, prettyErrors: false, uniqueKeys: false }
    this.#document = parseDocument(text, options)
    this.contents = this.#document.contents
    const [error] = this.#document.errors
    if (error) this.#refuse(error.pos[0], explain(error, text.split('\n')[this.lineAt(error.pos[0]) - 1] ?? ''))
    this.#inspect(this.contents, [], isText)
  }

  value(): unknown {
    try {
      return this.#document.toJS()
    } catch (cause) {
      const cure = 'Write the value out; if it is text that opens with *, put it in quotes.'
      throw new InputError(`${this.#source}: invalid YAML: ${messageOf(cause)}. ${cure}`, { cause })
    }
  }

  lineAt(offset: number): number {
    return Math.max(1, this.#lines.linePos(offset).line)
  }

  #inspect(node: unknown, keys: readonly string[], isText: IsText | undefined): void {
    const { isMap, isScalar, isSeq } = load('yaml')
    if (isScalar(node) && typeof node.value === 'number' && isText?.(keys)) node.value = node.source
    if (isScalar(node)) this.#refuseCutAtHash(node, keys)
    if (isSeq(node)) for (const item of node.items) this.#inspect(item, keys, isText)
    if (!isMap(node)) return
    const seen = new Set<string>()
    for (const { key, value } of node.items) {
      if (!isScalar(key) || typeof key.value === 'symbol') continue
      const name = String(key.value)
      if (seen.has(name)) this.#refuse(key.range?.[0] ?? 0, `${name} is given twice. Merge the two or rename one.`)
      seen.add(name)
      this.#inspect(value, [...keys, name], isText)
    }
  }

  /** `The colour #fff is kept.` would load as "The colour". After a number or a name such as `t-1`, it is a comment. */
  #refuseCutAtHash({ type, value, range }: Yaml.Scalar, keys: readonly string[]): void {
    if (type !== 'PLAIN' || !range) return
    const [start, end] = range
    const words = value === null ? start === end : typeof value === 'string' && WORDS.test(value)
    HASH_IN_TEXT.lastIndex = end
    if (!words || !HASH_IN_TEXT.test(this.#text)) return
    throw new InputError(
      `${this.#source}:${this.lineAt(end)}: ${keys.join('.') || 'top level'}: YAML drops all from the # on, as a comment. Put the text in quotes, or a space after the #.`,
    )
  }

  #refuse(offset: number, problem: string): never {
    throw new InputError(`${this.#source}:${this.lineAt(offset)}: invalid YAML: ${problem}`)
  }
}

function explain({ code, message }: Yaml.YAMLError, line: string): string {
  if (line.includes('\u00a0')) return 'this line holds a no-break space. Type a plain space in its place.'
  if (code === 'MULTIPLE_DOCS') return 'a second document starts here. Give it a file of its own.'
  return `${message}. ${CURES[code] ?? 'Check the indentation, quotes and brackets there.'}`
}

/** The line of a field in YAML or JSON text, or of its nearest ancestor when the field is missing. */
export function lineFinder(text: string, parsed?: YamlText): (path: readonly PropertyKey[]) => number {
  let root = parsed?.contents
  return (path) => {
    const { isMap, isNode, isScalar, isSeq, parseDocument } = load('yaml')
    let node = (root ??= parseDocument(text, { uniqueKeys: false }).contents)
    let offset = isNode(node) ? (node.range?.[0] ?? 0) : 0
    for (const step of path) {
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
        : undefined
      const next: unknown = isSeq(node) ? node.items[Number(step)] : pair?.value
      const marker = pair?.key ?? next
      if (!isNode(marker)) break
      offset = marker.range?.[0] ?? offset
      node = next ?? {}
    }
    return text.slice(0, offset).split('\n').length
  }
}
