import { createRequire } from 'node:module'
import type * as Jsonc from 'jsonc-parser'
import type * as Yaml from 'yaml'
import { z } from 'zod'
import { InputError, parseJson, YamlText } from '../../../files/index.js'
import type { Spec } from './spec.js'

/** A value of a JSON or YAML spec, with its place. */
export interface TreeNode {
  /** Its key, or in a list its index. */
  key: string | number
  /** A JSON pointer. */
  ptr: string
  line: number
  /** A scalar as text; undefined for null, a list or a map. */
  text: string | undefined
  children: TreeNode[]
}

type LineAt = (path: readonly (string | number)[]) => number | undefined

const MAX_DEPTH = 64
const load: ((name: 'yaml') => typeof Yaml) & ((name: 'jsonc-parser') => typeof Jsonc) = createRequire(import.meta.url)

export function parseTree(spec: Spec, format: 'json' | 'yaml'): TreeNode {
  const lines = new Lines(spec.name)
  const value = format === 'json' ? readJsonPlaces(spec, lines) : readYamlPlaces(spec, lines)
  if (value === null || typeof value !== 'object') {
    throw new InputError(`${spec.name}:1: a ${format.toUpperCase()} spec is a map with keys such as "sections".`)
  }
  const nodeOf = (item: unknown, path: (string | number)[], parentLine: number): TreeNode => {
    const line = lines.at(path) ?? parentLine
    lines.checkDepth(path, line)
    const children = entriesOf(item).map(([key, child]) => nodeOf(child, [...path, key], line))
    return { key: path.at(-1) ?? '', ptr: pointerOf(path), line, text: scalarText(item), children }
  }
  return nodeOf(value, [], 1)
}

export function childOf(node: TreeNode, key: string): TreeNode | undefined {
  return node.children.find((child) => nameOf(child) === key)
}

/** A node's key in snake case, however it was typed. */
export function nameOf({ key }: TreeNode): string {
  return String(key)
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[ -]/g, '_')
    .toLowerCase()
}

function pointerOf(path: readonly (string | number)[]): string {
  return path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
}

function entriesOf(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()]
  return value !== null && typeof value === 'object' ? Object.entries(value) : []
}

function scalarText(value: unknown): string | undefined {
  const scalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
  return scalar ? String(value).replaceAll('\u00a0', ' ') : undefined
}

/** The line of each pointer. A key given twice is refused, since its first value would be lost. */
class Lines {
  readonly #source: string
  readonly #lines = new Map<string, number>()

  constructor(source: string) {
    this.#source = source
  }

  readonly at: LineAt = (path) => this.#lines.get(pointerOf(path))

  add(path: readonly (string | number)[], line: number): void {
    this.checkDepth(path, line)
    if (this.at(path) !== undefined) {
      throw new InputError(`${this.#source}:${line}: ${pointerOf(path)} is given twice. Merge the two or rename one.`)
    }
    this.#lines.set(pointerOf(path), line)
  }

  checkDepth(path: readonly unknown[], line: number): void {
    if (path.length <= MAX_DEPTH) return
    throw new InputError(`${this.#source}:${line}: this spec nests over ${MAX_DEPTH} levels deep. Flatten it.`)
  }
}

function readJsonPlaces({ name, text }: Spec, lines: Lines): unknown {
  const value = parseJson(text, z.unknown(), name)
  const onValue = (line: number, path: () => Jsonc.JSONPath): void => lines.add(path(), line + 1)
  load('jsonc-parser').visit(text, {
    onObjectBegin: (_offset, _length, line, _column, path) => onValue(line, path),
    onArrayBegin: (_offset, _length, line, _column, path) => onValue(line, path),
    onLiteralValue: (_value, _offset, _length, line, _column, path) => onValue(line, path),
  })
  return value
}

function readYamlPlaces({ name, text }: Spec, lines: Lines): unknown {
  const { isMap, isNode, isScalar, isSeq } = load('yaml')
  const yaml = new YamlText(text, name)
  const visit = (node: unknown, path: (string | number)[]): void => {
    if (!isNode(node)) return
    const folded = isScalar(node) && (node.type === 'BLOCK_FOLDED' || node.type === 'BLOCK_LITERAL')
    lines.add(path, yaml.lineAt(node.range?.[0] ?? 0) + (folded ? 1 : 0))
    if (isSeq(node)) node.items.forEach((item, index) => visit(item, [...path, index]))
    if (!isMap(node)) return
    for (const { key, value } of node.items) {
      if (isScalar(key) && typeof key.value !== 'symbol') visit(value, [...path, String(key.value)])
    }
  }
  visit(yaml.contents, [])
  return yaml.value() ?? {}
}
