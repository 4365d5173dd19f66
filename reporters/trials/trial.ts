import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import {
  formatMetric,
  metricLabel,
  type AttachmentFinder,
  type InstrumentReport,
  type Plan,
  type SuiteSummary,
  type TrialRecord,
} from '../../bench/experiment/index.js'
import { MEBIBYTE } from '../../bench/files/index.js'
import { shellQuote } from '../../bench/text/index.js'
import { clip } from './clip.js'
import { trajectoryBlocks } from './trajectory.js'
import type { Block } from '../../bench/document/index.js'

const LARGEST_READ = 8 * MEBIBYTE

/** Flags that the command for one trial sets by itself. */
const NARROWED = /^--(?:task|arms|repeats|only-repeat|seed)=/

export interface TrialContext {
  suite: SuiteSummary
  plans: readonly Plan[]
  instrument: InstrumentReport
  find: AttachmentFinder
}

/** All that is known of one trial. */
export function trialBlocks(record: TrialRecord, { suite, plans, instrument, find }: TrialContext): Block[] {
  const { reason, metrics, detail, attachments = [] } = record
  const own = instrument.trial?.(record)
  const figures = Object.entries(metrics).map(
    ([name, value]) => `${metricLabel(suite, name)}: ${formatMetric(suite, name, value)}`,
  )
  const command = commandFor(record, plans)
  const blocks: (Block | false)[] = [
    reason !== undefined && { kind: 'text', title: 'Why', text: reason },
    ...(own ?? [
      detail !== undefined && ({ kind: 'code', title: 'Detail', text: clip(JSON.stringify(detail, null, 2)) } as const),
    ]),
    ...attachments.toSorted(diffsFirst).map((path) => attachmentBlock(path, find(record, path))),
    figures.length > 0 && { kind: 'text', title: 'Metrics', text: figures.join(' · ') },
    command !== undefined && { kind: 'code', title: 'Run this trial again', text: command },
  ]
  return blocks.filter((block) => block !== false)
}

function isDiff(path: string): boolean {
  return /\.(?:patch|diff)$/.test(path)
}

function diffsFirst(a: string, b: string): number {
  return Number(isDiff(b)) - Number(isDiff(a))
}

function attachmentBlock(path: string, file: string | undefined): Block {
  const name = basename(path)
  if (file === undefined) return { kind: 'text', title: name, text: `Unavailable: ${path} is not beside the records.` }
  if (statSync(file).size > LARGEST_READ)
    return { kind: 'text', title: name, text: `Too large to show here; open ${path}.` }
  const text = readFileSync(file, 'utf8')
  if (isDiff(path)) return { kind: 'code', title: 'Diff', language: 'diff', text: clip(text, path) || 'No change.' }
  const steps = name === 'trajectory.json' ? trajectoryBlocks(text, path) : undefined
  if (steps) return { kind: 'fold', title: 'Trajectory', blocks: steps }
  return {
    kind: 'fold',
    title: name === 'checks.txt' ? 'Check output' : name,
    blocks: [{ kind: 'code', text: clip(text, path) }],
  }
}

function commandFor({ run, suite, task, arm, repeat }: TrialRecord, plans: readonly Plan[]): string | undefined {
  const plan = plans.find((each) => each.run === run && each.suite === suite)
  if (!plan?.command) return undefined
  const isOtherSuite = (word: string): boolean => word.startsWith('--suite=') && !`--suite=${suite}`.startsWith(word)
  const narrowing = [
    `--task=${task}`,
    `--arms=${arm}`,
    `--only-repeat=${repeat}`,
    `--seed=${plan.seed ?? 0}`,
    '--out=results/again',
  ]
  return [
    'npx',
    'intentbench',
    'run',
    ...plan.command.filter((word) => !NARROWED.test(word) && !isOtherSuite(word)),
    ...narrowing,
  ]
    .map(shellQuote)
    .join(' ')
}
