import { basename } from 'node:path'
import {
  formatMetric,
  metricLabel,
  missWords,
  readAttachment,
  type AttachmentFinder,
  type InstrumentReport,
  type Plan,
  type SuiteSummary,
  type TrialRecord,
} from '../../bench/experiment/index.js'
import { clipWithPointer, count, dollars, shellQuote } from '../../bench/text/index.js'
import type { Block, Step } from '../../bench/document/index.js'

const LONGEST_TEXT = 30_000
const LONGEST_STEP = 4000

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
  const { reason, miss, metrics, detail, conversation, attachments = [] } = record
  const own = instrument.trial?.(record)
  const figures = Object.entries(metrics).map(([name, value]) => [
    metricLabel(suite, name),
    formatMetric(suite, name, value),
  ])
  const { costUsd = null, tokens = null } = metrics
  const spent = [
    costUsd !== null && dollars(costUsd),
    tokens !== null && `${formatMetric(suite, 'tokens', tokens)} tokens`,
  ]
  const why = [miss && `It ${missWords[miss]}.`, reason].filter(Boolean).join('\n')
  const command = commandFor(record, plans)
  const blocks: (Block | false)[] = [
    why !== '' && { kind: 'text', title: 'Why', text: why },
    spent.some(Boolean) && {
      kind: 'text',
      title: record.mock ? 'Cost (MOCK)' : 'Cost',
      text: spent.filter(Boolean).join(', '),
    },
    ...(own ?? [
      detail !== undefined &&
        ({
          kind: 'code',
          title: 'Detail',
          text: clipWithPointer(JSON.stringify(detail, null, 2), LONGEST_TEXT, 'results.raw.json'),
        } as const),
    ]),
    ...attachments.toSorted(diffsFirst).map((path) => attachmentBlock(path, find(record, path))),
    conversation !== undefined && transcriptBlock(conversation, 'results.raw.json'),
    figures.length > 0 && {
      kind: 'fold',
      title: 'Metrics',
      blocks: [{ kind: 'table', header: ['Metric', 'Value'], rows: figures }],
    },
    command !== undefined && { kind: 'fold', title: 'Run this trial again', blocks: [{ kind: 'code', text: command }] },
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
  const { text, steps } = readAttachment(path, file)
  if (isDiff(path))
    return {
      kind: 'code',
      title: 'Diff',
      language: 'diff',
      text: clipWithPointer(text, LONGEST_TEXT, path) || 'No change.',
    }
  if (steps) return transcriptBlock(steps, path)
  return {
    kind: 'fold',
    title: name === 'checks.txt' ? 'Check output' : name,
    blocks: [{ kind: 'code', text: clipWithPointer(text, LONGEST_TEXT, path) }],
  }
}

function transcriptBlock(whole: readonly Step[], path: string): Block {
  const steps = whole.map((step) => ({ ...step, text: clipWithPointer(step.text, LONGEST_STEP, path) }))
  const calls = steps.filter(({ kind }) => kind === 'call').length
  const title = calls > 0 ? `Conversation (${count(calls, 'tool call')})` : 'Conversation'
  return { kind: 'fold', title, open: true, blocks: [{ kind: 'transcript', steps }] }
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
