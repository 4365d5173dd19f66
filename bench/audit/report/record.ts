import { isDetail, isSupported } from '../findings.js'
import { recordMark } from '../records.js'
import type { Audit, DirectionResult, Finding, Place } from '../result.js'
import type { Subject } from '../subject.js'
import {
  code,
  heading,
  joined,
  list,
  markdownOf,
  paragraph,
  rich,
  type Block,
  type Text,
} from '../../document/index.js'
import { count } from '../../text/index.js'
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

const NOT_RUN = paragraph('Not run: there is no code to compare.')
const MOCK: Block = {
  kind: 'quote',
  text: 'MOCK: scripted replies replaced the model, so this record says nothing about the code.',
}

export function renderAuditRecord(blocks: readonly Block[], mock: boolean): string {
  return `${markdownOf(blocks)}\n${recordMark(mock)}\n`
}

/** One requirement's record, in the layout of Linked-Intent Development's differential audit. */
export function recordBlocks(audit: Audit, subject: Subject, context: RecordContext): Block[] {
  const { blind, findings, notes } = audit
  const { test } = context
  return [
    heading(`Differential audit — ${audit.id}`, 1),
    ...(context.mock ? [MOCK] : []),
    ...header(audit, context),
    heading('EARS (verbatim)', 2),
    verbatim(subject.verbatim),
    heading('Code locations', 2),
    ...locations(audit),
    heading(`A-direction — EARS → code (${count(blind?.A.runs.length ?? 0, 'run')})`, 2),
    ...(blind ? directionA(blind.A, findings) : [NOT_RUN]),
    heading(`B-direction — code → EARS (${count(blind?.B.runs.length ?? 0, 'run')})`, 2),
    ...(blind ? directionB(blind.B, audit) : [NOT_RUN]),
    heading('Execution', 2),
    paragraph(describeExecution(audit.execution)),
    ...(test ? [paragraph(rich`The inputs are a test in ${code(test.file)}:`), verbatim(test.command, 'console')] : []),
    heading('Drift findings', 2),
    findings.length > 0 ? list(findings.map(describeFinding)) : paragraph('None.'),
    heading('Recommended reconciliation', 2),
    repairPath(audit, subject, test?.file),
    ...(notes.length > 0 ? [heading('Notes', 2), list(notes)] : []),
  ]
}

function verbatim(text: string, language = 'text'): Block {
  return { kind: 'code', text, language }
}

function header(audit: Audit, { time, head, model, mock, runs }: RecordContext): Block[] {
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
    Model: model,
    Classification: `${classLabel(audit)}${mock ? ' (MOCK)' : ''}`,
    Action: audit.action ?? 'none',
    'Stripping spot-check': blind ? spotCheck : 'not run',
  }
  return [{ kind: 'fields', fields }]
}

function locations({ regions, tests, blind, reason }: Audit): Block[] {
  const anchor = (place: Place): Text => code(describePlace(place))
  const places = list([...regions.map(anchor), ...tests.map((test) => rich`${anchor(test)} (a test; never sent)`)])
  if (!blind) return [paragraph(reason ?? ''), places]
  const { renamed, commentsRemoved, leaks, unparsed } = blind.stripping
  const names = Object.entries(renamed).map(([from, to]) => rich`${code(from)} → ${code(to)}`)
  return [
    places,
    paragraph('Stripping applied to the B-direction input:'),
    list([
      `Removed: tags, IDs and tests; ${count(commentsRemoved, 'comment')} in all.`,
      rich`Renamed: ${names.length > 0 ? joined(names, ', ') : 'nothing'}.`,
      ...leaks.map(
        ({ kind, text }) =>
          rich`Flagged, since it repeats words of the requirement: the ${kind} ${code(text.slice(0, 120))}${kind === 'path' ? ' (never sent)' : ''}.`,
      ),
      ...unparsed.map((file) => rich`${code(file)} has no parser here, so it was stripped by text patterns.`),
    ]),
  ]
}

function field(name: string, items: string[]): Block {
  return paragraph(items.join(' ') || 'None.', name)
}

function describeRuns({ runs }: DirectionResult): Block[] {
  return runs.flatMap(({ summary, vote, reply }, index) => {
    const stance = vote.replace(':same', ' at the edges').replace(':other-', ', reading ')
    return [paragraph(`Run ${index + 1} (${stance}): ${summary}`), verbatim(reply)]
  })
}

function directionA(direction: DirectionResult, findings: Finding[]): Block[] {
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

function directionB(direction: DirectionResult, { findings }: Audit): Block[] {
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

function describeFinding(finding: Finding): Text {
  const { summary, direction, severity, lines, coveredBy, executed } = finding
  const facts = [
    `surfaced by ${direction}${executed ? ', and executed' : ''}`,
    `severity: ${severity}`,
    code(describePlace(lines)),
    describeSupport(finding),
    coveredBy ? `covered by ${coveredBy}` : 'no sibling covers it',
    ...(isSupported(finding) || coveredBy ? [] : ['a minority view']),
    ...(isDetail(finding) ? ['a detail'] : []),
  ]
  return rich`${executed ? code(summary) : summary} — ${joined(facts, '; ')}`
}
