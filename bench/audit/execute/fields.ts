import { isRecord } from '../../model/index.js'
import type { CallResult } from '../result.js'
import { stemsOf } from '../strip/vocabulary.js'
import type { Row } from './search.js'

const ALLOWS_NO_MORE =
  /\b(?:return|include|contain|expose|hold)\w* (?:only|exactly)\b|\bonly (?:return|include|contain|expose)|\bno other\b/i
const EXCLUDES = /\b(?:not|never|without|omit|exclud|remov|strip|redact|hid(?:e|den))/i

/**
 * The fields of a result that the requirement does not speak of: one side returns them as a rule, and the other never.
 * Real code that returns `{tier, model}` agrees with versions that return `{tier}`, unless `model` is forbidden.
 */
export function unspokenFields(rows: readonly Row[], inputs: unknown, requirement: string): string[] {
  const real = rows.map((row) => fieldsOf(row.real))
  const versions = (rows[0]?.reconstructions ?? []).map((_, run) =>
    rows.map((row) => fieldsOf(row.reconstructions[run])),
  )
  const ever = (results: Set<string>[], field: string): boolean => results.some((fields) => fields.has(field))
  const usual = (results: Set<string>[]): string[] => {
    const some = results.filter(({ size }) => size > 0)
    const all = new Set(some.flatMap((fields) => [...fields]))
    return [...all].filter((field) => some.filter((fields) => fields.has(field)).length > some.length / 2)
  }
  const inMostVersions = (field: string): boolean =>
    versions.filter((one) => ever(one, field)).length > versions.length / 2
  // With no field in common, leaving out the others would leave nothing to compare.
  if (!usual(real).some(inMostVersions)) return []
  const spoken = stemsOf(requirement)
  const isNamed = (field: string): boolean => [...stemsOf(field)].every((stem) => spoken.has(stem))
  const isForbidden = (field: string): boolean =>
    ALLOWS_NO_MORE.test(requirement) || (isNamed(field) && EXCLUDES.test(requirement))
  const extra = usual(real).filter((field) => !inMostVersions(field) && !isForbidden(field))
  const invented = versions
    .flatMap(usual)
    .filter((field) => !ever(real, field) && !(isNamed(field) && inMostVersions(field)))
  // A key that the inputs hold as a value is data, as in a count by name.
  const given = JSON.stringify(inputs)
  const isData = (field: string): boolean => [',', ']', '}'].some((end) => given.includes(JSON.stringify(field) + end))
  return [...new Set([...extra, ...invented])].filter((field) => !isData(field)).toSorted()
}

/** At any depth. */
function fieldsOf(outcome: CallResult | null | undefined): Set<string> {
  const within = (value: unknown): string[] =>
    Array.isArray(value)
      ? value.flatMap(within)
      : isRecord(value)
        ? [...Object.keys(value), ...within(Object.values(value))]
        : []
  return new Set(outcome && 'value' in outcome ? within(outcome.value) : [])
}

export function withoutFields({ real, reconstructions }: Row, fields: readonly string[]): Row {
  const pruned = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(pruned)
    if (!isRecord(value)) return value
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, part]) => (fields.includes(key) ? [] : [[key, pruned(part)]])),
    )
  }
  const of = (outcome: CallResult): CallResult => ('threw' in outcome ? outcome : { value: pruned(outcome.value) })
  return { real: of(real), reconstructions: reconstructions.map((outcome) => outcome && of(outcome)) }
}
