import type { Spending } from '../../model/index.js'
import { openFindingsOf } from '../findings.js'
import { classes, outcomeOf, type Audit } from '../result.js'
import { count, dollars, groupBy, listSome, oneLine } from '../../text/index.js'
import { failing } from '../gate.js'
import { classLabel, describeExecution, describePlace, describeSupport } from './words.js'

/** An audit, and the files that were written for it. */
export type SavedAudit = Audit & { record: string | null; generatedTest: string | null }

/** What the meter counted, and how many answers came from the cache. */
export type Bill = Spending & { calls: number; cached: number }

const MOST_FINDINGS = 15
const WORST_FIRST = [
  'error',
  'BIDIRECTIONAL-DRIFT',
  'B-ONLY-DRIFT',
  'INCONSISTENT-BLIND',
  'coverage-gap',
  'A-ONLY-DRIFT',
  'UNANNOTATABLE',
]

export function rankOf(audit: Audit): number {
  const rank = WORST_FIRST.indexOf(outcomeOf(audit))
  return rank < 0 ? WORST_FIRST.length : rank
}

/** How many audits have each class, and how many have none. */
export function countsOf(audits: readonly Audit[]): Record<string, number> {
  const names = [...classes, 'coverage-gap', 'error']
  return Object.fromEntries(names.map((name) => [name, audits.filter((audit) => outcomeOf(audit) === name).length]))
}

export function describeCounts(audits: readonly Audit[]): string {
  return Object.entries(countsOf(audits))
    .flatMap(([name, amount]) => (amount > 0 ? [`${amount} ${name.replace('coverage-gap', 'coverage gap')}`] : []))
    .join(', ')
}

/** The answer that most readers came for. */
export function describeBreaches(audits: readonly Audit[]): string {
  const ids = failing(audits, ['breach']).map(({ id }) => id)
  const compared = audits.filter(({ blind }) => blind).length
  const kind = audits.some(({ accepted }) => accepted) ? 'new breach' : 'breach'
  if (ids.length > 0) return `A ${kind} was found in ${count(ids.length, 'requirement')}: ${oneLine(listSome(ids))}.`
  return compared > 0
    ? `No ${kind} was found in the ${count(compared, 'requirement')} compared with code.`
    : 'No requirement was compared with code.'
}

/** For the terminal: the worst findings, then each segment, then the whole. */
export function renderAuditSummary(audits: readonly SavedAudit[], bill: Bill, mock: boolean): string {
  const label = mock ? 'MOCK ' : ''
  const segments = groupBy(
    audits.toSorted((a, b) => rankOf(a) - rankOf(b)),
    ({ segment }) => segment,
  )
  const blocks = [
    ...(mock ? ['MOCK: scripted replies replaced the model, so no class below says anything about the code.'] : []),
    ...findingsBlock(audits, label),
    ...[...segments].map(([name, own]) =>
      [`${label}${oneLine(name)}: ${describeCounts(own)}`, ...own.flatMap(auditLines)].join('\n'),
    ),
    `${label}In all, ${count(audits.length, 'requirement')} in ${count(segments.size, 'segment')}: ${describeCounts(audits)}.\n${label}${describeBreaches(audits)}\n${label}${describeBill(bill)}`,
  ]
  return blocks.join('\n\n')
}

function findingsBlock(audits: readonly Audit[], label: string): string[] {
  const open = openFindingsOf(audits)
  const lines = open
    .slice(0, MOST_FINDINGS)
    .map(
      (finding) =>
        `  ${finding.severity}  ${finding.id}  ${oneLine(describePlace(finding.lines))}  (${describeSupport(finding)}${finding.executed ? ', executed' : ''}${finding.accepted ? ', accepted' : ''})\n    ${oneLine(finding.summary, 300)}`,
    )
  if (open.length > MOST_FINDINGS) lines.push(`  …and ${open.length - MOST_FINDINGS} more in the records.`)
  return open.length > 0 ? [[`${label}Findings, worst first`, ...lines].join('\n')] : []
}

function auditLines(audit: SavedAudit): string[] {
  const { id, action, blind, reason, execution, notes, companion, record, generatedTest } = audit
  const details = [
    reason,
    companion && `Add a test and a companion requirement, such as: ${companion}`,
    blind && describeExecution(execution),
    ...notes,
    generatedTest && `test: ${generatedTest}`,
    record && `record: ${record}`,
  ]
  const suspect = blind?.suspect ? `  (suspect: ${Math.round(100 * blind.overlap)}% word overlap)` : ''
  return [
    `  ${id}  ${classLabel(audit)}${action ? ` → ${action}` : ''}${suspect}${audit.accepted ? '  (accepted)' : ''}`,
    ...details.flatMap((line) => (line ? [`    ${oneLine(line)}`] : [])),
  ]
}

function describeBill({ calls, cached, tokens, costUsd }: Bill): string {
  const cost = costUsd === null ? 'cost unavailable' : dollars(costUsd)
  return `${count(calls, 'model call')} and ${cached} from the cache; ${tokens === null ? 'tokens unavailable' : count(tokens, 'token')}; ${cost}.`
}
