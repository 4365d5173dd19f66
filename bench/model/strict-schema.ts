import { isDeepStrictEqual } from 'node:util'
import { isRecord } from './json-text.js'

type Schema = Record<string, unknown>

/** Keywords that pass through. Strict endpoints refuse many others; the prompt and zod still hold those. */
const KEPT = ['type', 'description', 'enum', '$ref', 'minItems', 'maxItems', 'maxLength']

class NotExpressible extends Error {}

/**
 * The schema as OpenAI's strict mode wants it: closed objects with every property required, where null stands for
 * an optional one that is left out. Undefined when that cannot say the same (maps, tuples, a root that is no object).
 */
export function strictSchema(schema: Schema): Schema | undefined {
  try {
    return schema['type'] === 'object' ? tighten(schema) : undefined
  } catch (error) {
    if (error instanceof NotExpressible) return undefined
    throw error
  }
}

function tighten(schema: unknown): Schema {
  if (!isRecord(schema) || 'prefixItems' in schema || 'allOf' in schema) throw new NotExpressible()
  const strict: Schema = Object.fromEntries(Object.entries(schema).filter(([keyword]) => KEPT.includes(keyword)))
  const choices = schema['anyOf'] ?? schema['oneOf']
  if (Array.isArray(choices)) strict['anyOf'] = choices.map(tighten)
  if ('const' in schema) strict['enum'] = [schema['const']]
  if (schema['type'] === 'array') strict['items'] = tighten(schema['items'])
  if (schema['type'] === 'object') Object.assign(strict, closedObject(schema))
  if (isRecord(schema['$defs'])) strict['$defs'] = mapValues(schema['$defs'], tighten)
  if (!['type', 'anyOf', 'enum', '$ref'].some((keyword) => keyword in strict)) throw new NotExpressible()
  return strict
}

function closedObject({ properties, required }: Schema): Schema {
  if (!isRecord(properties)) throw new NotExpressible()
  const isRequired = (name: string): boolean => Array.isArray(required) && required.includes(name)
  return {
    properties: mapValues(properties, (property, name) =>
      isRequired(name) ? tighten(property) : { anyOf: [tighten(property), { type: 'null' }] },
    ),
    required: Object.keys(properties),
    additionalProperties: false,
  }
}

function mapValues(record: Schema, change: (value: unknown, name: string) => unknown): Schema {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]))
}

/** Whether an endpoint can be asked to enforce this schema as it stands. */
export function isStrict(schema: Schema): boolean {
  return isDeepStrictEqual(strictSchema(schema), schema)
}
