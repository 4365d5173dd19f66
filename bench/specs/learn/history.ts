import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, jsonText, readJson } from '../../files/index.js'
import { fingerprint } from '../../text/index.js'
import { writeFiles } from '../files.js'
import type { Subject } from '../subject.js'
import { historySchema, type GapReport, type HistoryEntry } from './formats.js'
import { meanOf, scoredResults } from './gaps.js'

export const DEFAULT_OUT = 'learning_artifacts'
const HISTORY = 'history.json'
const CURVE_POINTS = 20

export function readHistory(out: string): HistoryEntry[] {
  const path = join(out, HISTORY)
  return existsSync(path) ? readJson(path, historySchema, { what: 'learning history' }) : []
}

export function appendHistory(out: string, entry: HistoryEntry): void {
  writeFiles(out, { [HISTORY]: jsonText([...readHistory(out), entry]) })
}

/** The numbers of the `iter_NNN` folders that are there, lowest first. */
export function iterationsIn(out: string): number[] {
  if (!existsSync(out)) return []
  if (!statSync(out).isDirectory()) throw new InputError(`${out}: this is a file. Name a folder.`)
  return numbersOf(readdirSync(out))
}

export function iterationId(number: number): string {
  return `iter_${String(number).padStart(3, '0')}`
}

/** Numbers go on from earlier runs, so that none is overwritten. */
export function nextIterationId(out: string): string {
  const recorded = numbersOf(readHistory(out).map(({ iteration_id }) => iteration_id))
  return iterationId(Math.max(recorded.at(-1) ?? 0, iterationsIn(out).at(-1) ?? 0) + 1)
}

export function historyEntryOf(report: GapReport, subjects: readonly Subject[], now: Date): HistoryEntry {
  const { iteration_id, corpus_score, specs, gaps, engine } = report
  const scored = scoredResults(specs)
  const met = scored.filter(({ sufficient }) => sufficient).length
  return {
    iteration_id,
    timestamp_utc: now.toISOString(),
    corpus_score,
    mean_complete_pct: meanOf(scored.map(({ complete_pct }) => complete_pct)),
    specs_met: met,
    specs_total: scored.length,
    converged: met === scored.length,
    schemaVersion: 1,
    engine,
    gaps: gaps.length,
    inputs: fingerprint(subjects.map((subject) => [subject.specs.map(({ text }) => text), subject.reference.clauses])),
    // A crash's message can hold a temporary path, which is no change.
    outcome: fingerprint([specs.map((result) => ({ ...result, problem: undefined })), gaps]),
  }
}

/** An engine's latest iterations over the specs that it last ran on. */
export function curveOf(history: readonly HistoryEntry[], engine: string): HistoryEntry[] {
  const own = history.filter((entry) => entry.engine === engine)
  return own.filter(({ inputs }) => inputs === own.at(-1)?.inputs).slice(-CURVE_POINTS)
}

function numbersOf(ids: readonly string[]): number[] {
  return ids
    .flatMap((id) => (/^iter_\d+$/.test(id) ? [Number(id.slice('iter_'.length))] : []))
    .toSorted((a, b) => a - b)
}
