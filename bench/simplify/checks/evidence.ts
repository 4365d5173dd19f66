import { lstatSync } from 'node:fs'
import { z } from 'zod'
import { InputError, parseJson, readText } from '../../files/index.js'
import { readJUnit, type TestCase, type TestStatus } from '../../project/index.js'
import type { Check } from '../profile.js'

const STATUSES: Record<string, TestStatus> = {
  passed: 'passed',
  pass: 'passed',
  failed: 'failed',
  fail: 'failed',
  error: 'failed',
  errored: 'failed',
  skipped: 'skipped',
  missing: 'skipped',
}

const normalizedSchema = z.array(
  z.object({
    check_id: z.string().min(1),
    status: z
      .string()
      .toLowerCase()
      .pipe(z.enum(Object.keys(STATUSES))),
    kind: z.string().optional(),
    required: z.boolean().default(true),
    source_hash: z.string(),
    plan_hash: z.string(),
  }),
)

export interface Identity {
  source_hash: string
  plan_hash: string
}

export type Evidence =
  /** `required` holds the ids that the report itself says must pass. */
  | { state: 'read'; cases: TestCase[]; required: string[] }
  | { state: 'unusable'; problem: string }
  /** It is about another tree or another plan. */
  | { state: 'foreign'; problem: string }

/** `root` is the copy, whose path is cut from the ids. */
export function readEvidence(path: string, check: Check, root: string, identity: Identity): Evidence {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return { state: 'unusable', problem: 'wrote no report' }
    if (check.result_format === 'normalized') return readNormalized(path, identity)
    return { state: 'read', cases: readJUnit(path, { root, source: 'report' }), required: [] }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return { state: 'unusable', problem: `wrote an unusable report (${error.message.replaceAll(path, 'report')})` }
  }
}

function readNormalized(path: string, identity: Identity): Evidence {
  const records = parseJson(readText(path, { what: 'report' }), normalizedSchema, 'report')
  for (const key of ['source_hash', 'plan_hash'] as const) {
    const foreign = records.find((record) => record[key] !== identity[key])
    if (foreign) return { state: 'foreign', problem: `gave evidence for ${foreign.check_id} with another ${key}` }
  }
  return {
    state: 'read',
    cases: records.map(({ check_id: id, status }) => ({ id, name: id, status: STATUSES[status] ?? 'failed' })),
    required: records.filter(({ required }) => required).map(({ check_id: id }) => id),
  }
}
