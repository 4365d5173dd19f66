import type { Listing } from './blind/listing.js'
import { NOT_COVERED, type Difference } from './replies.js'
import { severities, type Counterexample, type Finding, type CallResult } from './result.js'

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
    severity: severities.find((severity) => severity === a.severity || severity === b.severity) ?? b.severity,
    support: { ...a.support, ...b.support },
    coveredBy: a.coveredBy === null ? null : b.coveredBy,
  }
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

/** A finding that asks for a decision: most runs show it, and no sibling covers it. */
export function isOpen(finding: Finding): boolean {
  return finding.coveredBy === null && isSupported(finding)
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
