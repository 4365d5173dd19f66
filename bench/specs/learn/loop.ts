import { join } from 'node:path'
import { jsonText } from '../../files/index.js'
import type { MeteredModel } from '../../model/index.js'
import { writeFiles, type Files } from '../files.js'
import { iterationPage } from '../report/iteration-page.js'
import type { Engine } from '../runner.js'
import { readSpec } from '../../project/index.js'
import { assessAll, type Assessment, type Subject } from '../subject.js'
import { advise, type Advice, type TryReplies } from './advice.js'
import { planBacklog, writeBacklog, type Backlog } from './backlog.js'
import { diffReports, GAP_REPORT, type BaselineDiff } from './baseline.js'
import type { GapReport, HistoryEntry } from './formats.js'
import type { GapMap } from './gap-map.js'
import { gapReportOf } from './gaps.js'
import { appendHistory, curveOf, historyEntryOf, nextIterationId, readHistory } from './history.js'
import { promptsDocument, promptsFor } from './prompts.js'
import type { TryOptions } from './try.js'

export interface LoopOptions {
  subjects: Subject[]
  engine: Engine
  gapMap: GapMap
  maxIterations: number
  out: string
  testsFolder: string
  baseline?: GapReport
  advisor?: MeteredModel
  tryOptions?: TryOptions
}

export interface Iteration {
  entry: HistoryEntry
  folder: string
  report: GapReport
  tests: Pick<Backlog, 'folder' | 'guards' | 'openTargets' | 'regressions'>
  baseline?: BaselineDiff
  advice?: Advice
}

export interface Learning {
  stopped: 'converged' | 'unchanged' | 'max-iterations'
  iterations: Iteration[]
}

/** Nothing here edits the engine. A score moves when someone applies a fix, between iterations or between runs. */
export async function learn(options: LoopOptions): Promise<Learning> {
  const iterations: Iteration[] = []
  while (iterations.length < options.maxIterations) {
    const previous = readHistory(options.out).at(-1)
    const iteration = await iterate(options, iterations.at(-1)?.entry)
    iterations.push(iteration)
    if (iteration.entry.converged) return { stopped: 'converged', iterations }
    if (iteration.entry.outcome === previous?.outcome) return { stopped: 'unchanged', iterations }
  }
  return { stopped: 'max-iterations', iterations }
}

async function iterate(options: LoopOptions, advised: HistoryEntry | undefined): Promise<Iteration> {
  const { subjects, engine, gapMap, out } = options
  const assessments = await assessAll(subjects, engine)
  const report = gapReportOf(assessments, gapMap, engine.command ?? 'builtin', nextIterationId(out))
  const entry = historyEntryOf(report, subjects, new Date())
  const folder = join(out, report.iteration_id)
  const backlog = planBacklog(assessments, engine.command, options.testsFolder)
  const prompts = await promptsFor(report.gaps, gapMap.root)
  const baseline = options.baseline && diffReports(options.baseline, report)
  writeBacklog(backlog)
  writeFiles(folder, {
    [GAP_REPORT]: jsonText(report),
    'improvement_prompts.md': promptsDocument(prompts),
    'report.html': iterationPage({ entry, report }, curveOf([...readHistory(out), entry], report.engine), prompts),
    ...(baseline && { 'baseline_diff.json': jsonText(baseline) }),
    ...(await featureChecklist(options)),
  })
  appendHistory(out, entry)
  // The same gaps would only buy the same answers again.
  const advisor = entry.outcome === advised?.outcome ? undefined : options.advisor
  const advice = advisor && (await advise(advisor, prompts, folder, replyTrier(options, assessments, backlog)))
  const { guards, openTargets, regressions } = backlog
  return {
    entry,
    folder,
    report,
    tests: { folder: backlog.folder, guards, openTargets, regressions },
    baseline,
    advice,
  }
}

/** What the request itself asks for, as a checklist. */
async function featureChecklist({ subjects, engine }: LoopOptions): Promise<Files> {
  const source = subjects[0]?.source
  if (!source || !('feature' in source)) return {}
  return { 'feature_checklist.json': jsonText((await engine.run(readSpec(source.feature))).checklist) }
}

function replyTrier({ tryOptions }: LoopOptions, before: Assessment[], backlog: Backlog): TryReplies | undefined {
  // The edits applier is loaded only for --try.
  return (
    tryOptions && (async (replies) => (await import('./try.js')).trySuggestions(replies, before, backlog, tryOptions))
  )
}
