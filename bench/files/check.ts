import type { z } from 'zod'
import { InputError } from './errors.js'

const ISSUES_SHOWN = 8

/** Validates a value. Each line of the error names a place, a field and the cure. */
export function check<Schema extends z.ZodType>(
  value: unknown,
  schema: Schema,
  placeOf: (path: PropertyKey[]) => string,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: explain })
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

/** A plainer message for common mistakes. Undefined keeps zod's own. */
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue
  if (input === undefined) return 'missing. Add it.'
  if (issue.code !== 'invalid_type') return undefined
  if (input === null) return `expected ${issue.expected}, but it is empty. Give it a value, or remove it.`
  if (typeof input !== 'string' && typeof input !== 'number' && typeof input !== 'boolean') return undefined
  const shown = typeof input === 'string' ? JSON.stringify(input.slice(0, 40)) : String(input)
  return `expected ${issue.expected}, not ${shown}.${cureFor(issue.expected, String(input))}`
}

function cureFor(expected: string, given: string): string {
  if (expected === 'array') return ' Write a list, in square brackets.'
  if (expected === 'string') return ' Put it in quotes.'
  if (expected === 'boolean') return ' Write true or false, without quotes.'
  if (expected === 'int') return ' Write a whole number.'
  if (expected !== 'number') return ''
  return /^-?\d+(?:\.\d+)?$/.test(given) ? ' Remove the quotes.' : ' Write digits only, with no unit.'
}
