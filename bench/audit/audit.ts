import type { SandboxMode } from '../workspace/index.js'
import { allAnswered, type Asker } from './ask.js'
import { isCluster } from './blind/comparison.js'
import { runDirection, type SettledDirection } from './blind/direction.js'
import { listingOf, type Listing } from './blind/listing.js'
import { pairFindings } from './blind/pairing.js'
import { actionFor, classify } from './classify.js'
import { codebaseLine } from './codebase.js'
import { executedFindings } from './execute/triage.js'
import { describeChoice } from './find/choose.js'
import { findingFrom, isFault, isOpen, isSupported, withExecuted, worstFirst } from './findings.js'
import { companionFor, isNegative } from './negative.js'
import { implementPrompt, reconstructPrompt } from './prompts.js'
import { provenanceNotes } from './provenance.js'
import type { Audit, Direction, Finding } from './result.js'
import { strip, type Excerpt } from './strip/strip.js'
import { wordOverlap } from './strip/vocabulary.js'
import { codeOf, placesOf, type Subject } from './subject.js'

const SUSPECT_OVERLAP = 0.7

export interface AuditOptions {
  root: string
  ask: Asker
  runs: number
  /** A sentence about the project, for the A direction. */
  description: string
  /** More words to strip. */
  words: readonly string[]
  /** The names of the project's files and folders. */
  modules: ReadonlySet<string>
  /** The most characters of code to send for one requirement. */
  maxCode: number
  sandbox: SandboxMode
  execute: boolean
  signal?: AbortSignal
}

/** The code of one requirement is more than may be sent. It is never cut. */
export class TooMuchCode extends Error {
  override readonly name: string = 'TooMuchCode'
}

/** Audits one requirement. When a model fails, this throws: a failure never becomes a class. */
export async function auditSubject(subject: Subject, options: AuditOptions): Promise<Audit> {
  const { id, text, files, siblings } = subject
  const { ask, runs } = options
  if (files.length === 0) return withoutCode(subject)
  refuseTooMuch(subject, options.maxCode)
  const { excerpts, ...stripping } = await strip([...files, ...(subject.context ?? [])], {
    ...options,
    text,
    ids: [id, ...siblings.map((sibling) => sibling.id)],
  })
  const own = placesOf(files).length
  const [shown = [], context = []] = [excerpts.slice(0, own), excerpts.slice(own)].map((some) =>
    some.filter(({ stripped }) => stripped !== ''),
  )
  // A tag can outlive its code, which was deleted or commented out.
  if (shown.length === 0) return withoutCode({ ...subject, codeRemoved: subject.codeCut })
  const listing = listingOf(shown, context)
  const [a, b] = await runBothDirections(subject, { shown, context }, listing, options)
  const [judged, execution] = await allAnswered([
    pairFindings(ask, findingsOf('A', a, listing), findingsOf('B', b, listing)),
    executeIfWanted(subject, listing, a, options),
  ])
  const findings = withExecuted(judged, await executedFindings(ask, execution, subject, listing)).toSorted(worstFirst)
  const classification = classify(a.result.verdict, b.result.verdict)
  const possibleBug = findings.some(
    (finding) => isOpen(finding) && isFault(finding) && finding.severity === 'possible-bug',
  )
  const overlap = Math.max(...b.result.runs.map(({ reply }) => wordOverlap(text, reply)))
  return {
    ...unaudited(subject, 'classified', null),
    classification,
    subcategory: classification === 'BIDIRECTIONAL-DRIFT' ? subcategoryOf(judged, subject) : null,
    action: actionFor(classification, possibleBug),
    blind: { runs, A: a.result, B: b.result, overlap, suspect: overlap > SUSPECT_OVERLAP, stripping },
    findings,
    execution,
    notes: [
      ...(subject.unconfirmed ? [describeChoice(subject.unconfirmed)] : []),
      ...(await provenanceNotes(options.root, subject)),
    ],
  }
}

/** The two prompts here are all that the blind runs ever see. */
function runBothDirections(
  { text, siblings }: Subject,
  { shown, context }: Record<'shown' | 'context', Excerpt[]>,
  listing: Listing,
  { ask, runs, description }: AuditOptions,
): Promise<[SettledDirection, SettledDirection]> {
  const evidence = { requirement: text, listing: listing.text, siblings }
  const files = shown.map(({ file }) => file)
  const strippedOf = (excerpts: Excerpt[]): string[] => excerpts.map(({ stripped }) => stripped)
  return allAnswered([
    runDirection(ask, {
      direction: 'A',
      runs,
      evidence,
      prompt: implementPrompt(text, codebaseLine(files, description)),
    }),
    runDirection(ask, {
      direction: 'B',
      runs,
      evidence,
      prompt: reconstructPrompt(strippedOf(shown), strippedOf(context)),
    }),
  ])
}

/** The result of a requirement that no blind run looked at. */
export function unaudited(
  { id, segment, text, files, tests, codeRemoved, unconfirmed }: Subject,
  outcome: Audit['outcome'],
  reason: string | null,
): Audit {
  return {
    id,
    segment,
    text,
    outcome,
    classification: null,
    subcategory: null,
    action: null,
    reason,
    regions: placesOf(files),
    tests,
    blind: null,
    findings: [],
    execution: { status: 'not-executed', reason: 'there was no reconstruction to run' },
    companion: null,
    notes: [],
    ...(codeRemoved && { codeRemoved }),
    ...(unconfirmed && { unconfirmed }),
  }
}

function withoutCode(subject: Subject): Audit {
  const where = subject.codeRemoved
    ? 'This change removed its code, or the tag on it.'
    : subject.unconfirmed
      ? describeChoice(subject.unconfirmed)
      : subject.tests.length > 0
        ? 'Only tests carry its tag.'
        : 'No code carries its tag.'
  if (!isNegative(subject.text)) return unaudited(subject, 'coverage-gap', where)
  return {
    ...unaudited(subject, 'classified', `It says what must not happen. ${where}`),
    classification: 'UNANNOTATABLE',
    action: actionFor('UNANNOTATABLE', false),
    companion: companionFor(subject.text),
  }
}

export function codeSize({ files, context = [] }: Subject): number {
  return codeOf([...files, ...context]).join('').length
}

function refuseTooMuch(subject: Subject, limit: number): void {
  const size = codeSize(subject)
  if (size <= limit) return
  throw new TooMuchCode(
    `Its code is ${size} characters, over the limit of ${limit}, and code is never cut. Move the tag to the functions that implement it, or raise --max-code.`,
  )
}

function findingsOf(direction: Direction, { result, differences }: SettledDirection, listing: Listing): Finding[] {
  return differences.map((difference) =>
    findingFrom(difference, { [direction]: { runs: difference.runs.length, of: result.runs.length } }, listing),
  )
}

async function executeIfWanted(
  subject: Subject,
  listing: Listing,
  a: SettledDirection,
  options: AuditOptions,
): Promise<Audit['execution']> {
  if (!options.execute) return { status: 'not-executed', reason: '--no-execute was given' }
  const { execute } = await import('./execute/execute.js')
  return execute({ subject, listing: listing.text, replies: a.result.runs.map(({ reply }) => reply) }, options)
}

function subcategoryOf(findings: Finding[], { siblings }: Subject): Audit['subcategory'] {
  if (isCluster(findings.filter(isSupported), siblings)) return 'decomposition-gap'
  const open = findings.filter(isOpen).map(({ kind }) => kind)
  const halo = open.filter((kind) => kind === 'halo').length
  if (halo > open.length / 2) return 'operational-halo'
  return open.includes('sub-decision') ? 'missing-sub-decision' : null
}
