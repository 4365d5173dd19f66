import { createRequire } from 'node:module'
import type * as Yaml from 'yaml'
import type { z } from 'zod'
import { InputError, messageOf } from './errors.js'
import { readText, type ReadOptions } from './text.js'

const ISSUES_SHOWN = 8

// Loaded on first use: a run that reads only valid JSON should not pay for the YAML parser at start-up.
const loadYaml: (name: 'yaml') => typeof Yaml = createRequire(import.meta.url)

export function readYaml<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  options: ReadOptions,
): z.output<Schema> {
  return parseYaml(readText(path, options), schema, path)
}

export function readJson<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  options: ReadOptions,
): z.output<Schema> {
  return parseJson(readText(path, options), schema, path)
}

/** Reads one JSON value per line, passing over blank lines. */
export function readJsonLines<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  options: ReadOptions,
): z.output<Schema>[] {
  return readText(path, options)
    .split('\n')
    .flatMap((line, index) => (line.trim() === '' ? [] : [parseJson(line, schema, path, index + 1)]))
}

/** Parses YAML (or JSON). Errors name `source`, the line and the field. */
export function parseYaml<Schema extends z.ZodType>(text: string, schema: Schema, source: string): z.output<Schema> {
  const { LineCounter, parseDocument } = loadYaml('yaml')
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false })
  const [error] = document.errors
  if (error) {
    throw new InputError(`${source}:${lineCounter.linePos(error.pos[0]).line}: invalid YAML: ${error.message}`)
  }
  let value: unknown
  try {
    value = document.toJS()
  } catch (cause) {
    throw new InputError(`${source}: invalid YAML: ${messageOf(cause)}`, { cause })
  }
  return check(value, schema, (path) => `${source}:${lineOf(text, path)}`)
}

/** Parses JSON that starts on `firstLine` of `source`. Errors name the line and the field. */
export function parseJson<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  source: string,
  firstLine = 1,
): z.output<Schema> {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (cause) {
    const offset = /position (\d+)/.exec(messageOf(cause))?.[1]
    const known = offset !== undefined || !text.trim().includes('\n')
    const place = known ? `${source}:${firstLine + text.slice(0, Number(offset ?? 0)).split('\n').length - 1}` : source
    throw new InputError(`${place}: invalid JSON: ${messageOf(cause)}. Fix the syntax there.`, { cause })
  }
  // Finding a line means parsing again, slowly; in a large file the field's path is place enough.
  return check(value, schema, (path) =>
    text.length > 500_000 ? source : `${source}:${firstLine + lineOf(text, path) - 1}`,
  )
}

/** Checks a value that has no lines, such as a config object. */
export function parseValue<Schema extends z.ZodType>(value: unknown, schema: Schema, source: string): z.output<Schema> {
  return check(value, schema, () => source)
}

function check<Schema extends z.ZodType>(
  value: unknown,
  schema: Schema,
  placeOf: (path: PropertyKey[]) => string,
): z.output<Schema> {
  const result = schema.safeParse(value, {
    error: (issue) => (issue.input === undefined ? 'missing. Add it.' : undefined),
  })
  if (result.success) return result.data
  const { issues } = result.error
  const lines = issues.slice(0, ISSUES_SHOWN).map((issue) => {
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path
    const cure = issue.code === 'unrecognized_keys' ? '. Remove it or fix its spelling.' : ''
    return `${placeOf(path)}: ${path.map(String).join('.') || 'top level'}: ${issue.message}${cure}`
  })
  if (issues.length > ISSUES_SHOWN) lines.push(`…and ${issues.length - ISSUES_SHOWN} more.`)
  throw new InputError(lines.join('\n'))
}

/** The line of a field in YAML or JSON text, or of its nearest ancestor when the field is missing. */
export function lineOf(text: string, path: readonly PropertyKey[]): number {
  const { isMap, isNode, isScalar, isSeq, parseDocument } = loadYaml('yaml')
  let node: unknown = parseDocument(text).contents
  let offset = isNode(node) ? (node.range?.[0] ?? 0) : 0
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
      : undefined
    node = isSeq(node) && typeof step === 'number' ? node.items[step] : pair?.value
    const marker = pair?.key ?? node
    if (!isNode(marker)) break
    offset = marker.range?.[0] ?? offset
  }
  return text.slice(0, offset).split('\n').length
}
