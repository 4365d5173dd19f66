import { z } from 'zod'
import { fingerprint, oneLine } from '../../text/index.js'
import { isOpen } from '../findings.js'
import { failing } from '../gate.js'
import type { ListFile } from '../inventory/list-file.js'
import { describePlace } from '../report/words.js'
import { kinds, outcomeOf, severities, type Audit, type Finding, type Place } from '../result.js'
import type { SourceFile } from '../strip/strip.js'
import { codeOf, type Subject } from '../subject.js'

const acceptedFindingSchema = z.strictObject({
  summary: z.string(),
  kind: z.enum(kinds),
  severity: z.enum(severities),
  at: z.string(),
  /** Stands for the requirement, the finding's own lines and the context. */
  key: z.string(),
  reason: z.string().optional(),
})

const entrySchema = z.strictObject({
  id: z.string(),
  result: z.string(),
  /** Stands for the requirement and all its code. */
  audited: z.string(),
  reason: z.string().optional(),
  findings: z.preprocess((findings) => findings ?? [], z.array(acceptedFindingSchema)),
})
export type Accepted = z.infer<typeof entrySchema>

export const ACCEPTED: ListFile<Accepted> = {
  name: 'intentbench.accepted.yaml',
  what: 'list of accepted findings',
  purpose:
    '`intentbench audit --fail-on` passes these. `--accept` adds to the list. Add a `reason`, or delete what you do not accept.',
  entry: entrySchema,
}

/** A model words a finding anew each time, so a finding is known by the code that it is about, not by its words. */
export function keyOf({ lines, executed, summary }: Finding, { text, files, context = [] }: Subject): string {
  const code = bareCodeOf(
    [...files, ...context].map((one) => ({ ...one, regions: one.file === lines.file ? [lines] : [] })),
  )
  return fingerprint([text, [...new Set(code)], bareCodeOf(context), executed ? summary : '']).slice(0, 12)
}

function auditedOf({ text, files, context = [] }: Subject): string {
  return fingerprint([text, bareCodeOf(files), bareCodeOf(context)]).slice(0, 12)
}

/** Without line numbers, so that code which only moved is the same. */
function bareCodeOf(files: readonly SourceFile[]): string[] {
  return codeOf(files).map((code) =>
    code
      .split('\n')
      .flatMap((line) => line.trimEnd() || [])
      .join('\n'),
  )
}

/** What `--accept` stores for an audit; null when it shows nothing to accept. Reasons that still apply are kept. */
export function entryFor(audit: Audit, subject: Subject, earlier: Accepted | undefined): Accepted | null {
  const open = audit.findings.filter(isOpen)
  if (open.length === 0 && failing([audit], ['any', 'suspect']).length === 0) return null
  const matches = matchesOf(audit, subject, earlier)
  return {
    id: audit.id,
    result: audit.codeRemoved ? 'code-removed' : outcomeOf(audit),
    audited: auditedOf(subject),
    reason: earlier?.reason,
    findings: open.map((finding) => ({
      summary: oneLine(finding.summary, 300),
      kind: finding.kind,
      severity: finding.severity,
      at: describePlace(finding.lines),
      key: keyOf(finding, subject),
      reason: matches.get(finding)?.reason,
    })),
  }
}

/** Marks the findings that the list holds, and the audit itself when it shows nothing new. */
export function withAcceptance(audit: Audit, subject: Subject, entry: Accepted | undefined): Audit {
  if (!entry || audit.outcome === 'error') return audit
  const matches = matchesOf(audit, subject, entry)
  const open = audit.findings.filter(isOpen)
  const isExplained =
    open.length > 0 || (entry.audited === auditedOf(subject) && (!audit.codeRemoved || entry.result === 'code-removed'))
  return {
    ...audit,
    accepted: isExplained && matches.size === open.length,
    findings: audit.findings.map((finding) => (matches.has(finding) ? { ...finding, accepted: true } : finding)),
  }
}

/** Each accepted finding covers one open finding that is no worse. */
function matchesOf(
  audit: Audit,
  subject: Subject,
  entry: Accepted | undefined,
): Map<Finding, Accepted['findings'][number]> {
  const unused = new Set(entry?.findings)
  const matches = new Map<Finding, Accepted['findings'][number]>()
  const match = (isSame: (finding: Finding, accepted: Accepted['findings'][number]) => boolean): void => {
    for (const finding of audit.findings.filter((one) => isOpen(one) && !matches.has(one))) {
      const found = [...unused].find(
        (one) => severities.indexOf(one.severity) <= severities.indexOf(finding.severity) && isSame(finding, one),
      )
      if (found && unused.delete(found)) matches.set(finding, found)
    }
  }
  match((finding, { kind, key }) => kind === finding.kind && key === keyOf(finding, subject))
  // Where nothing has changed, a model may still draw a finding's lines or name its kind a little differently.
  if (entry?.audited === auditedOf(subject)) match(({ lines, executed }, { at }) => !executed && touches(lines, at))
  return matches
}

function touches({ file, startLine, endLine }: Place, at: string): boolean {
  const [, name, from, to = from] = /^(.*):(\d+)(?:-(\d+))?$/.exec(at) ?? []
  return name === file && Number(from) <= endLine && startLine <= Number(to)
}
