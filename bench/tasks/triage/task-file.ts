import { isMap, isNode, isScalar, isSeq, parseDocument, type Node, type Pair, type YAMLMap } from 'yaml'

/**
 * Makes the list under a top-level key hold `items`, by changing as little of the text as it can. Printing the
 * document again would keep its comments, but would refold and requote the rest.
 */
export function withList(text: string, key: string, items: readonly string[]): string {
  const root = parseDocument(text, { uniqueKeys: false }).contents
  if (!isMap(root)) return text
  const pair = root.items.find((each) => isScalar(each.key) && each.key.value === key)
  const write = (item: string): string => (root.flow || !/^[a-z][a-z-]*$/.test(item) ? JSON.stringify(item) : item)
  const whole = `[${items.map(write).join(', ')}]`
  if (!pair) return items.length === 0 ? text : withPair(text, root, key, whole)
  const list = pair.value
  if (!isSeq(list)) return items.length === 0 ? text : withValue(text, pair, whole)
  const nodes = list.items.filter(isNode)
  const valueOf = (node: Node): string => (isScalar(node) ? String(node.source ?? node.value) : '')
  // An alias stands for an item that is none of ours.
  const extra = nodes.find((node) => isScalar(node) && !items.includes(valueOf(node)))
  const added = nodes.every(isScalar) ? items : items.slice(-1)
  const missing = added.find((item) => !nodes.some((node) => valueOf(node) === item))
  const again = (edited: string): string => withList(edited, key, items)
  if (extra) {
    const [start, end] = rangeOf(extra)
    if (missing !== undefined) return again(splice(text, start, end, write(missing)))
    if (list.flow) return again(text.slice(0, start) + text.slice(end).replace(/^\s*, ?/, ''))
    return again(withoutBlockItem(text, start, end))
  }
  if (missing === undefined) return text
  const last = nodes.at(-1)
  if (!last) return again(splice(text, rangeOf(list)[0] + 1, rangeOf(list)[0] + 1, write(missing)))
  const [, end] = rangeOf(last)
  if (list.flow) return again(splice(text, end, end, `, ${write(missing)}`))
  return again(withLineAfter(text, end, `${indentAt(text, rangeOf(list)[0])}- ${write(missing)}`))
}

function withPair(text: string, root: YAMLMap, key: string, value: string): string {
  const before = ['tags', 'id'].map((name) => root.get(name, true)).find(isNode)
  const [, end] = rangeOf(before)
  if (root.flow) return splice(text, end, end, `, "${key}": ${value}`)
  return withLineAfter(text, end, `${indentAt(text, rangeOf(root)[0])}${key}: ${value}`)
}

/** A comment after the item keeps the line. */
function withoutBlockItem(text: string, start: number, end: number): string {
  const [before, after] = [text.slice(0, start).replace(/-\s+$/, ''), text.slice(end).replace(/^[ \t]+/, '')]
  return after.startsWith('#') ? before + after : before.replace(/ +$/, '') + after.replace(/^\r?\n/, '')
}

/** In place of nothing, a null or an alias. */
function withValue(text: string, { key, value }: Pair, list: string): string {
  const [start, end] = rangeOf(value)
  if (end > start) return splice(text, start, end, list)
  const colon = text.indexOf(':', rangeOf(key)[1]) + 1
  return splice(text, colon, colon, ` ${list}`)
}

function rangeOf(node: unknown): [number, number] {
  const [start = 0, end = 0] = (isNode(node) && node.range) || []
  return [start, end]
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end)
}

function indentAt(text: string, offset: number): string {
  return /^ */.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? ''
}

/** Adds a line after the one that holds the character before `end`. */
function withLineAfter(text: string, end: number, line: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const next = text.indexOf('\n', end - 1) + 1
  return next === 0 ? `${text}${newline}${line}` : splice(text, next, next, line + newline)
}
