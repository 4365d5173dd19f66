import { existsSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { InputError, readBytes } from '../files/index.js'
import { fingerprint, groupBy } from '../text/index.js'
import { contextFinder } from './context.js'
import { decodeSource, LARGEST_SOURCE, readSource, type Project } from './inventory/files.js'
import { hasCode, type Inventory, type Requirement } from './inventory/inventory.js'
import { wholeFile, type Lines } from './inventory/regions.js'
import { testFilesIn } from '../project/index.js'
import type { Candidate } from './find/candidates.js'
import type { Audit, Place } from './result.js'
import type { SourceFile } from './strip/strip.js'

export interface Sibling {
  id: string
  text: string
  /** No tag of its own is missing here: it has code, here or elsewhere, or this code has no tags. */
  tagged: boolean
}

/** One requirement with its code: all that an audit reads. */
export interface Subject {
  id: string
  segment: string
  text: string
  verbatim: string
  /** Where the requirement is written; null for one given on the command line. */
  spec: Place | null
  design: string | null
  files: SourceFile[]
  /** The function round its code, and the constants and helpers that its code uses. */
  context?: SourceFile[]
  /** The change under audit took away its last tagged code. */
  codeRemoved?: boolean
  /** The change under audit took lines out of a file that holds its code. */
  codeCut?: boolean
  /** With --suggest, for a requirement without code: what the model is to choose among. */
  candidates?: Candidate[]
  unconfirmed?: Audit['unconfirmed']
  tests: Place[]
  siblings: Sibling[]
}

const MOST_SIBLINGS = 60

export function subjectOf(
  requirement: Requirement & Pick<Subject, 'codeRemoved' | 'codeCut' | 'candidates'>,
  { root, requirements, segments }: Inventory,
): Subject {
  const { id, segment, text, verbatim, spec, sites, codeRemoved, codeCut, candidates } = requirement
  const files = sourcesAt(
    root,
    sites.filter(({ test }) => !test),
  )
  const tests = sites.filter(({ test }) => test).map(({ file, startLine, endLine }) => ({ file, startLine, endLine }))
  const design = segments.find(({ name }) => name === segment)?.design ?? null
  return {
    id,
    segment,
    text,
    verbatim,
    spec,
    design,
    files,
    codeRemoved,
    codeCut,
    candidates,
    tests,
    siblings: siblingsOf(requirement, requirements),
  }
}

export function sourcesAt(root: string, places: readonly Place[]): SourceFile[] {
  return [...groupBy(places, ({ file }) => file)].map(([file, regions]) => ({
    file,
    source: readSource(root, file),
    regions: merged(regions),
  }))
}

export function placesOf(files: readonly SourceFile[]): Place[] {
  return files.flatMap(({ file, regions }) => regions.map((lines) => ({ file, ...lines })))
}

/** The text of each region. */
export function codeOf(files: readonly Omit<SourceFile, 'file'>[]): string[] {
  return files.flatMap(({ source, regions }) => {
    const lines = source.split('\n')
    return regions.map(({ startLine, endLine }) => lines.slice(startLine - 1, endLine).join('\n'))
  })
}

export function needsModel({ files, candidates = [] }: Subject): boolean {
  return files.length > 0 || candidates.length > 0
}

export async function withContext(subjects: readonly Subject[], project: Project): Promise<Subject[]> {
  const contextOf = contextFinder(project)
  const result: Subject[] = []
  for (const subject of subjects)
    result.push({ ...subject, context: sourcesAt(project.root, await contextOf(placesOf(subject.files))) })
  return result
}

/** A requirement in words and the files, or `FILE:FROM-TO` ranges, that implement it. */
export function pairSubject(root: string, text: string, code: readonly string[]): Subject {
  const places = code.map((given) => readPlace(root, given))
  // The user calls these files code, so only a file's own name and text can make it a test, not its folder.
  const isTest = ({ file, source }: (typeof places)[number]): boolean => {
    const name = file.replace(/.*\//, '')
    return testFilesIn({ paths: [name], read: () => source })(name)
  }
  const production = places.filter((place) => !isTest(place))
  if (production.length === 0) throw new InputError('--code names only tests. Name the code that they test.')
  return {
    id: `PAIR-${fingerprint([text, places.map(({ file }) => file)]).slice(0, 8)}`,
    segment: 'pairs',
    text,
    verbatim: text,
    spec: null,
    design: null,
    files: [...groupBy(production, ({ file }) => file)].map(([file, found]) => ({
      file,
      source: found[0]?.source ?? '',
      regions: merged(found),
    })),
    tests: places.filter(isTest).map(({ file, startLine, endLine }) => ({ file, startLine, endLine })),
    siblings: [],
  }
}

function readPlace(root: string, given: string): Place & { source: string } {
  const [, name = given, from, to = from] = /^(.+):(\d+)(?:-(\d+))?$/.exec(given) ?? []
  const path = existsSync(resolve(root, name)) ? resolve(root, name) : resolve(name)
  const source = decodeSource(readBytes(path, { what: 'source file', maxBytes: LARGEST_SOURCE }))
  if (source.trim() === '' || source.includes('\0')) throw new InputError(`${given}: this file holds no source code.`)
  const whole = wholeFile(source)
  const lines = from === undefined ? whole : { startLine: Number(from), endLine: Number(to) }
  if (lines.startLine < 1 || lines.startLine > lines.endLine || lines.endLine > whole.endLine) {
    throw new InputError(`${given}: give lines from 1 to ${whole.endLine}, the first before the last.`)
  }
  return { file: relative(root, path), source, ...lines }
}

export function overlaps(a: Place, b: Place): boolean {
  return a.file === b.file && a.startLine <= b.endLine && b.startLine <= a.endLine
}

function merged(regions: Lines[]): Lines[] {
  const result: Lines[] = []
  for (const { startLine, endLine } of regions.toSorted((a, b) => a.startLine - b.startLine)) {
    const last = result.at(-1)
    if (last && startLine <= last.endLine) last.endLine = Math.max(last.endLine, endLine)
    else result.push({ startLine, endLine })
  }
  return result
}

/** Requirements that cite the same code, then the nearest in the same segment. */
function siblingsOf(own: Requirement, all: Requirement[]): Sibling[] {
  const position = all.findIndex(({ id }) => id === own.id)
  const regions = own.sites.filter(({ test }) => !test)
  // Where this code has no tag either, a sibling's missing tag is no sign of anything.
  const usesTags = regions.some(({ symbol }) => symbol === undefined)
  return all
    .map((other, index) => ({
      other,
      distance: Math.abs(index - position),
      tagged: other.sites.some((site) => !site.test && regions.some((region) => overlaps(site, region))),
    }))
    .filter(({ other, tagged }) => other.id !== own.id && (tagged || other.segment === own.segment))
    .toSorted((a, b) => Number(b.tagged) - Number(a.tagged) || a.distance - b.distance)
    .slice(0, MOST_SIBLINGS)
    .map(({ other }) => ({ id: other.id, text: other.text, tagged: hasCode(other) || !usesTags }))
}
