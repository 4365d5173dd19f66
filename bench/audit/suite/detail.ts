import { z } from 'zod'
import { auditSchema, findingSchema, type Audit } from '../result.js'
import type { Subject } from '../subject.js'

export const FIXTURE_SUITE = 'audit'
export const PAIR_SUITE = 'audit-pairs'

const MOST_LINES_SHOWN = 120

/** The `detail` of a record of either audit suite: findings beside the requirement and its code. */
export const auditDetailSchema = z.object({
  requirement: z.object({ id: z.string(), text: z.string() }),
  /** A class or `coverage-gap` for a fixture; `control` or `drift` for one side of a pair. */
  expected: z.string(),
  /** A class or `coverage-gap`; null for the one-call review, which gives none. */
  actual: z.string().nullable(),
  subcategory: auditSchema.shape.subcategory,
  action: auditSchema.shape.action,
  suspect: z.boolean(),
  /** `text` starts at `startLine`; the last `omittedLines` of a long region are left out of the record. */
  code: z.array(
    z.object({ file: z.string(), startLine: z.int(), endLine: z.int(), text: z.string(), omittedLines: z.int() }),
  ),
  findings: z.array(findingSchema),
  execution: auditSchema.shape.execution,
})
export type AuditDetail = z.infer<typeof auditDetailSchema>

export function detailOf({ id, text, files }: Subject, expected: string, audit: Audit): AuditDetail {
  const code = files.flatMap(({ file, source, regions }) =>
    regions.map(({ startLine, endLine }) => {
      const lines = source.split('\n').slice(startLine - 1, endLine)
      const shown = lines.slice(0, MOST_LINES_SHOWN)
      return { file, startLine, endLine, text: shown.join('\n'), omittedLines: lines.length - shown.length }
    }),
  )
  const { classification, outcome, subcategory, action, findings, execution, blind } = audit
  const actual = classification ?? (outcome === 'classified' ? null : outcome)
  return {
    requirement: { id, text },
    expected,
    actual,
    subcategory,
    action,
    suspect: blind?.suspect ?? false,
    code,
    findings,
    execution,
  }
}
