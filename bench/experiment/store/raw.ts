import { z } from 'zod'
import { MEBIBYTE, parseJson, parseValue, readText } from '../../files/index.js'
import { compareText } from '../../text/index.js'
import { planSchema } from '../plan/plan.js'
import { compareRecords, recordSchema, SCHEMA_VERSION, versionSchema } from '../record.js'
import type { RunData } from './journal.js'
import { isOriginalFormat, originalSchema } from './original-format.js'

/** `results.raw.json`. */
export const rawResultsSchema = z.object({
  schemaVersion: versionSchema,
  mock: z.boolean().optional().describe('True when any record is a mock record. It is written, never read'),
  plan: z.array(planSchema).optional().describe('One entry for each run and suite'),
  records: z.array(recordSchema),
})

/** The text of `results.raw.json`, a record a line, in pieces so that a large run is never one string. */
export function* rawResultsText({ plans, records }: RunData): Generator<string> {
  const orderedPlans = plans.toSorted((a, b) => compareText(a.suite, b.suite) || compareText(a.run ?? '', b.run ?? ''))
  yield `{\n"schemaVersion": ${SCHEMA_VERSION},\n"mock": ${records.some(({ mock }) => mock)},\n`
  if (plans.length > 0) yield `"plan": [\n${orderedPlans.map((plan) => JSON.stringify(plan)).join(',\n')}\n],\n`
  yield '"records": ['
  for (const [index, record] of records.toSorted(compareRecords).entries())
    yield `${index > 0 ? ',' : ''}\n${JSON.stringify(record)}`
  yield '\n]\n}\n'
}

export function readRawResults(path: string): RunData {
  const text = readText(path, { what: 'results file', maxBytes: 500 * MEBIBYTE })
  const value = parseJson(text, z.unknown(), path)
  if (isOriginalFormat(value)) return parseValue(value, originalSchema, path)
  // Parsed again only when it is wrong, to name the line.
  const { plan = [], records } = rawResultsSchema.safeParse(value).data ?? parseJson(text, rawResultsSchema, path)
  return { plans: plan, records }
}
