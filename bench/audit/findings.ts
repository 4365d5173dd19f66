import type { Listing } from './blind/listing.js'
import { NOT_COVERED, type Difference } from './replies.js'
import { kinds, severities, type Audit, type Counterexample, type Finding, type CallResult } from './result.js'

export function findingFrom(difference: Difference, support: Finding['support'], listing: Listing): Finding {
  const { summary, kind, severity, firstLine, lastLine, coveredBy, proposal } = difference
  return {
    summary,
    direction: support.A && support.B ? 'both' : support.A ? 'A' : 'B',
    kind,
    severity,
    lines: listing.placeOf(firstLine, lastLine),
    support,
    coveredBy: coveredBy === NOT_COVERED ? null : coveredBy,
    proposal,
    executed: false,
  }
}

/** Keeps B's wording, because B saw the code. The result counts as covered only if both findings are. */
export function mergeFindings(a: Finding, b: Finding): Finding {
  return {
    ...b,
    direction: 'both',
    kind: kinds.find((kind) => kind === a.kind || kind === b.kind) ?? b.kind,
    severity: severities.find((severity) => severity === a.severity || severity === b.severity) ?? b.severity,
    support: { ...a.support, ...b.support },
    coveredBy: a.coveredBy === null ? null : b.coveredBy,
  }
}

/** The executed findings, and then the judged ones that do not just repeat one: of its kind, and on its very lines. */
export function withExecuted(judged: readonly Finding[], executed: readonly Finding[]): Finding[] {
  const rest = new Set(judged)
  const placed = ({ kind, coveredBy, lines }: Finding): string => JSON.stringify([kind, coveredBy, lines])
  const merged = executed.map((finding): Finding => {
    const same = [...rest].find((other) => placed(other) === placed(finding) && isOpen(other) === isOpen(finding))
    if (!same) return finding
    rest.delete(same)
    return { ...mergeFindings(same, finding), direction: same.support.B ? 'both' : 'A' }
  })
  return [...merged, ...rest]
}

export function describeCounterexample(name: string, { args, actual, expected }: Counterexample): string {
  return `${describeCall(name, args)} ${describeOutcome(actual)}, but the usual blind reconstruction ${describeOutcome(expected)}.`
}

export function describeCall(name: string, args: readonly unknown[]): string {
  return `${name}(${args.map((arg) => JSON.stringify(arg)).join(', ')})`
}

export function describeOutcome(outcome: CallResult): string {
  return 'threw' in outcome ? `throws ${outcome.threw}` : `returns ${JSON.stringify(outcome.value)}`
}

function shareOf({ support }: Finding): number {
  return Math.max(...[support.A, support.B].map((side) => (side ? side.runs / side.of : 0)))
}

/** Whether most runs of some direction show it. */
export function isSupported(finding: Finding): boolean {
  return shareOf(finding) > 1 / 2
}

type Judged = Pick<Finding, 'kind' | 'severity'>

/** The code fails this requirement, and does not merely do more than it says. */
export function isFault({ kind, severity }: Judged): boolean {
  return (
    kind === 'contradiction' || kind === 'unimplemented' || (severity === 'possible-bug' && kind !== 'sibling-conflict')
  )
}

/** Real code has such things wherever it meets a requirement. */
export function isDetail(finding: Judged): boolean {
  return finding.kind === 'detail' && !isFault(finding)
}

/** A finding that asks for a decision: most runs show it, no sibling covers it, and it is no mere detail. */
export function isOpen(finding: Finding): boolean {
  return finding.coveredBy === null && isSupported(finding) && !isDetail(finding)
}

/** The open findings of these audits, each with its requirement's ID. */
export function openFindingsOf(audits: readonly Audit[]): (Finding & { id: string })[] {
  return audits
    .flatMap(({ id, findings }) => findings.filter(isOpen).map((finding) => ({ id, ...finding })))
    .toSorted(worstFirst)
}

export function worstFirst(a: Finding, b: Finding): number {
  return (
    Number(isOpen(b)) - Number(isOpen(a)) ||
    severities.indexOf(a.severity) - severities.indexOf(b.severity) ||
    Number(b.executed) - Number(a.executed) ||
    Number(b.direction === 'both') - Number(a.direction === 'both') ||
    shareOf(b) - shareOf(a)
  )
}
