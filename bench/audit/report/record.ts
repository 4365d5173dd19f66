import { isOpen, type Audit, type Finding } from '../index.js'
import { recordMark } from '../records.js'
import type { DirectionResult, Place } from '../result.js'
import type { Subject } from '../subject.js'
import { codeBlock, count, escapeMarkdown, inlineCode } from '../../text/index.js'
import { repairPath } from './repair.js'
import { classLabel, describeExecution, describePlace, describeSupport } from './words.js'

export interface RecordContext {
  time: Date
  head: { sha: string; dirty: boolean } | null
  model: string
  mock: boolean
  runs: number
  test: { file: string; command: string } | null
}

const NOT_RUN = 'Not run: there is no code to compare.'

/** One requirement's record, in the layout of Linked-Intent Development's differential audit. */
export function renderAuditRecord(audit: Audit, subject: Subject, context: RecordContext): string {
  const { blind, findings } = audit
  const blocks = [
    `# Differential audit — ${escapeMarkdown(audit.id)}`,
    ...(context.mock
      ? ['> MOCK: scripted replies stood in for a model, so this record says nothing about the code.']
      : []),
    header(audit, context),
    '## EARS (verbatim)',
    codeBlock(subject.verbatim, 'text'),
    '## Code locations',
    ...locations(audit),
    `## A-direction — EARS → code (${count(blind?.A.runs.length ?? 0, 'run')})`,
    ...(blind ? directionA(blind.A, findings) : [NOT_RUN]),
    `## B-direction — code → EARS (${count(blind?.B.runs.length ?? 0, 'run')})`,
    ...(blind ? directionB(blind.B, audit) : [NOT_RUN]),
    '## Execution',
    escapeMarkdown(describeExecution(audit.execution)),
    ...(context.test
      ? [`The inputs are a test in ${inlineCode(context.test.file)}:`, codeBlock(context.test.command, 'console')]
      : []),
    '## Drift findings',
    bullets(findings.map(describeFinding)),
    '## Recommended reconciliation',
    repairPath(audit, subject, context.test?.file),
    ...(audit.notes.length > 0 ? ['## Notes', bullets(audit.notes.map(escapeMarkdown))] : []),
    recordMark(context.mock),
  ]
  return `${blocks.join('\n\n')}\n`
}

function bullets(lines: string[]): string {
  return lines.length > 0 ? lines.map((line) => `- ${line}`).join('\n') : 'None.'
}

function header(audit: Audit, { time, head, model, mock, runs }: RecordContext): string {
  const { blind } = audit
  const reruns = (['A', 'B'] as const).flatMap((side) =>
    blind && blind[side].runs.length > runs ? [`; ${side} split, and ran at ${blind[side].runs.length}`] : [],
  )
  const overlap = `${Math.round(100 * (blind?.overlap ?? 0))}% word overlap`
  const spotCheck = blind?.suspect
    ? `suspect (${overlap}): check the code for leaked words before you trust the class`
    : `pass (${overlap})`
  const fields = {
    'Audit run': time.toISOString(),
    'Git SHA at audit': head
      ? `${head.sha}${head.dirty ? ' (with uncommitted changes)' : ''}`
      : 'unavailable (no commit)',
    'Runs per direction': blind ? `${runs}${reruns.join('')}` : '0',
    Model: escapeMarkdown(model),
    Classification: `${classLabel(audit)}${mock ? ' (MOCK)' : ''}`,
    Action: audit.action ?? 'none',
    'Stripping spot-check': blind ? spotCheck : 'not run',
  }
  return Object.entries(fields)
    .map(([name, value]) => `**${name}**: ${value}`)
    .join('\n')
}

function locations({ regions, tests, blind, reason }: Audit): string[] {
  const anchor = (place: Place): string => inlineCode(describePlace(place))
  const places = [...regions.map(anchor), ...tests.map((test) => `${anchor(test)} (a test; never sent)`)]
  if (!blind) return [escapeMarkdown(reason ?? ''), ...(places.length > 0 ? [bullets(places)] : [])]
  const { renamed, commentsRemoved, leaks, unparsed } = blind.stripping
  const names = Object.entries(renamed).map(([from, to]) => `${inlineCode(from)} → ${inlineCode(to)}`)
  return [
    bullets(places),
    'Stripping applied to the B-direction input:',
    bullets([
      `Removed: tags, IDs and tests; ${count(commentsRemoved, 'comment')} in all.`,
      `Renamed: ${names.join(', ') || 'nothing'}.`,
      ...leaks.map(
        ({ kind, text }) =>
          `Flagged, since it echoes the requirement: the ${kind} ${inlineCode(text.slice(0, 120))}${kind === 'path' ? ' (never sent)' : ''}.`,
      ),
      ...unparsed.map((file) => `${inlineCode(file)} has no grammar here, so it was stripped by the look of its text.`),
    ]),
  ]
}

function field(name: string, items: string[]): string {
  return `**${name}**: ${items.map(escapeMarkdown).join(' ') || 'None.'}`
}

function describeRuns({ runs }: DirectionResult): string[] {
  return runs.map(({ summary, vote, reply }, index) => {
    const stance = vote.replace(':same', ' at the edges').replace(':other-', ', reading ')
    return `Run ${index + 1} (${stance}): ${escapeMarkdown(summary)}\n\n${codeBlock(reply, 'text')}`
  })
}

function directionA(direction: DirectionResult, findings: Finding[]): string[] {
  const own = findings.filter(({ support, executed }) => support.A && !executed)
  const said = (test: (finding: Finding) => boolean): string[] => own.filter(test).map(({ summary }) => summary)
  return [
    field('Verdict', [direction.verdict]),
    field('Convergent behaviour', [direction.common]),
    field(
      'Divergent choices',
      said(({ support }) => support.A?.runs !== support.A?.of),
    ),
    field(
      'Sub-decisions invented',
      said(({ kind }) => kind === 'sub-decision' || kind === 'arbitrary-choice'),
    ),
    ...describeRuns(direction),
  ]
}

function directionB(direction: DirectionResult, { findings }: Audit): string[] {
  const own = findings.filter(({ support }) => support.B)
  return [
    field('Verdict', [direction.verdict]),
    field('Reconstructed EARS', [direction.common]),
    field(
      'Elevated sub-decisions',
      own.filter(({ coveredBy }) => coveredBy === null).map(({ summary }) => summary),
    ),
    field(
      'Cluster-splits',
      own.flatMap(({ coveredBy, summary }) => (coveredBy ? [`${coveredBy}: ${summary}`] : [])),
    ),
    ...describeRuns(direction),
  ]
}

function describeFinding(finding: Finding): string {
  const { summary, direction, severity, lines, coveredBy, executed } = finding
  const facts = [
    `surfaced by ${direction}${executed ? ', and executed' : ''}`,
    `severity: ${severity}`,
    inlineCode(describePlace(lines)),
    describeSupport(finding),
    coveredBy ? `covered by ${escapeMarkdown(coveredBy)}` : 'no sibling covers it',
    ...(isOpen(finding) || coveredBy ? [] : ['a minority view']),
  ]
  return `${executed ? inlineCode(summary) : escapeMarkdown(summary)} — ${facts.join('; ')}`
}
