import type { z } from 'zod'
import { check } from './check.js'
import { InputError } from './errors.js'
import { firstJsonError } from './json-error.js'
import { readText, refuseFence, type ReadOptions } from './text.js'
import { lineFinder, YamlText, type IsText } from './yaml.js'

/** Finding a JSON field's line needs a second, slow parse. In longer text, errors name only the field. */
const LONGEST_WITH_LINES = 500_000

export function readYaml<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  options: ReadOptions & { isText?: IsText },
): z.output<Schema> {
  return parseYaml(readText(path, options), schema, path, options.isText)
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

/** The value of a JSON text, or undefined when it is not one. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Parses YAML (or JSON). Errors name `source`, the line and the field. */
export function parseYaml<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  source: string,
  isText?: IsText,
): z.output<Schema> {
  const yaml = new YamlText(text, source, isText)
  const value = yaml.value()
  if (value === null && !schema.safeParse(value).success) throw empty(`${source}:1`)
  const lineOf = lineFinder(text, yaml)
  return check(value, schema, (path) => `${source}:${lineOf(path)}`)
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
    if (text.trim() === '') throw empty(`${source}:${firstLine}`)
    refuseFence(text, source, firstLine)
    const { offset, problem } = firstJsonError(text)
    const line = firstLine + text.slice(0, offset).split('\n').length - 1
    throw new InputError(`${source}:${line}: invalid JSON: ${problem}`, { cause })
  }
  const lineOf = lineFinder(text)
  return check(value, schema, (path) =>
    text.length > LONGEST_WITH_LINES ? source : `${source}:${firstLine + lineOf(path) - 1}`,
  )
}

/** Checks a value that has no lines, such as a config object. */
export function parseValue<Schema extends z.ZodType>(value: unknown, schema: Schema, source: string): z.output<Schema> {
  return check(value, schema, () => source)
}

function empty(place: string): InputError {
  return new InputError(`${place}: this file is empty. Fill it in, or remove it.`)
}
