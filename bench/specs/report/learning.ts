import { join } from 'node:path'
import { count, listSome, percent, shellQuote } from '../../text/index.js'
import type { BaselineDiff } from '../learn/baseline.js'
import type { GapReport } from '../learn/formats.js'
import type { Iteration, Learning } from '../learn/loop.js'

const ENDINGS: Record<Learning['stopped'], string> = {
  converged: 'Converged.',
  unchanged:
    'Not converged, and the last iteration changed nothing. Change the engine or the specs, and run this again.',
  'max-iterations': 'Not converged within --max-iterations.',
}

export function renderLearning({ iterations, stopped }: Learning): string {
  const last = iterations.at(-1)
  return [
    ...iterations.flatMap((iteration) => [describeScores(iteration), ...adviceLines(iteration)]),
    ...(last ? [...gapLines(last.report), ...baselineLines(last.baseline), ...outputLines(last)] : []),
    ENDINGS[stopped],
  ].join('\n')
}

export function describeScores({ entry, report }: Pick<Iteration, 'entry' | 'report'>): string {
  const { iteration_id, corpus_score, mean_complete_pct, specs_met, specs_total } = entry
  const met = `${specs_met} of ${count(specs_total, report.criteria ? 'feature' : 'spec')} met`
  return `${iteration_id}: score ${corpus_score}, ${percent(mean_complete_pct, 1)} complete, ${met}, ${count(report.gaps.length, 'gap')}`
}

function gapLines({ counts, specs, criteria = [] }: GapReport): string[] {
  const failed = specs.filter(({ problem }) => problem !== undefined)
  const empty = specs.filter(({ requirements }) => requirements === 0).map(({ spec }) => spec)
  const ending = empty.length < specs.length ? 'which the figures leave out' : 'so the score is 0'
  return [
    ...Object.entries(counts).flatMap(([type, amount]) => (amount > 0 ? [`  ${type}: ${amount}`] : [])),
    ...criteria.map(({ met, text, item }) => `  ${met ? 'met' : item === null ? 'MISSING' : 'PARTIAL'}: ${text}`),
    ...(failed.length > 0 ? [`No checklist for ${count(failed.length, 'spec')}: ${failed[0]?.problem}`] : []),
    ...(empty.length > 0 ? [`The evaluator finds no requirement in ${listSome(empty)}, ${ending}.`] : []),
  ]
}

function baselineLines(diff: BaselineDiff | undefined): string[] {
  if (!diff) return []
  if (!diff.score) return ['The baseline shares no spec with this run.']
  const { baseline_iteration, score, closed_gaps, new_gaps, changed } = diff
  const unshared = diff.added_specs.length + diff.removed_specs.length
  return [
    `Since the baseline (${baseline_iteration}): score ${score.before} → ${score.after}, ${count(closed_gaps.length, 'gap')} closed, ${new_gaps.length} new.`,
    ...changed.slice(0, 10).map(({ spec, before, after }) => `  ${spec}: ${before} → ${after}`),
    ...(changed.length > 10 ? [`  …and ${changed.length - 10} more in baseline_diff.json.`] : []),
    ...(unshared > 0 ? [`  Left out: ${count(unshared, 'spec')} that only one of the runs has.`] : []),
  ]
}

function adviceLines({ advice, folder }: Iteration): string[] {
  return (advice?.suggestions ?? []).map(({ type, error, attempt }) => {
    const opening = `  ${advice?.mock ? 'MOCK suggestion' : 'Suggestion'} for ${type}:`
    if (error !== undefined) return `${opening} the call failed: ${error}`
    if (!attempt) return `${opening} saved in ${join(folder, 'ai_suggestions.json')}`
    if (attempt.patch === null) return `${opening} not offered; ${attempt.reason.split('\n', 1).join('')}`
    return `${opening} score ${attempt.score_before} → ${attempt.score_after} with ${join(folder, attempt.patch)}`
  })
}

function outputLines({ folder, tests }: Iteration): string[] {
  const asFailures = `Run the targets as failures: INTENTBENCH_TARGETS=1 npx vitest run ${shellQuote(tests.folder)}`
  return [
    `Gap report and prompts: ${folder}`,
    `Tests: ${count(tests.guards, 'guard')} and ${count(tests.openTargets, 'open target')} in ${tests.folder}`,
    ...(tests.regressions > 0 ? [`REGRESSION: ${count(tests.regressions, 'guard')} now failing.`] : []),
    ...(tests.openTargets > 0 ? [asFailures] : []),
  ]
}
