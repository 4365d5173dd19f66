import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, MEBIBYTE, readJson } from '../../files/index.js'
import { gapReportSchema, type Gap, type GapReport } from './formats.js'
import { meanOf, scoredResults } from './gaps.js'
import { iterationId, iterationsIn } from './history.js'

export const GAP_REPORT = 'gap_report.json'

/** What changed, over the specs that both runs have. */
export interface BaselineDiff {
  schemaVersion: 1
  baseline_iteration: string
  /** Null when the runs share no spec. */
  score: { before: number; after: number } | null
  changed: { spec: string; before: number; after: number }[]
  closed_gaps: Gap[]
  new_gaps: Gap[]
  added_specs: string[]
  removed_specs: string[]
}

/** Reads an iteration's folder, or the last iteration of an earlier `--out`. */
export function readBaseline(folder: string): GapReport {
  const iterations = iterationsIn(folder).map((number) => join(folder, iterationId(number)))
  const path = [...iterations, folder].map((place) => join(place, GAP_REPORT)).findLast((file) => existsSync(file))
  if (path !== undefined) return readJson(path, gapReportSchema, { what: 'gap report', maxBytes: 256 * MEBIBYTE })
  throw new InputError(`${folder}: no ${GAP_REPORT} is here. Give --baseline the --out folder of an earlier run.`)
}

export function diffReports(before: GapReport, after: GapReport): BaselineDiff {
  const earlier = new Map(scoredResults(before.specs).map(({ spec, score }) => [spec, score]))
  const pairs = scoredResults(after.specs).flatMap(({ spec, score }) => {
    const was = earlier.get(spec)
    return was === undefined ? [] : [{ spec, before: was, after: score }]
  })
  const shared = new Set(pairs.map(({ spec }) => spec))
  const gapsOnlyIn = (report: GapReport, other: GapReport): Gap[] => {
    const known = new Set(other.gaps.map(({ id }) => id))
    return report.gaps.filter(({ id, spec }) => shared.has(spec) && !known.has(id))
  }
  const specsOnlyIn = ({ specs }: GapReport): string[] =>
    scoredResults(specs)
      .map(({ spec }) => spec)
      .filter((spec) => !shared.has(spec))
  const mean = (side: 'before' | 'after'): number => meanOf(pairs.map((pair) => pair[side]))
  return {
    schemaVersion: 1,
    baseline_iteration: before.iteration_id,
    score: pairs.length === 0 ? null : { before: mean('before'), after: mean('after') },
    changed: pairs.filter((pair) => pair.before !== pair.after),
    closed_gaps: gapsOnlyIn(before, after),
    new_gaps: gapsOnlyIn(after, before),
    added_specs: specsOnlyIn(after),
    removed_specs: specsOnlyIn(before),
  }
}
