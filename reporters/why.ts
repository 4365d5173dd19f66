import { joined, list, paragraph, rich, trialLink, type Block, type Text } from '../bench/document/index.js'
import {
  armRecords,
  behaviourWords,
  contrastsBetween,
  isMeasured,
  labelled,
  missKinds,
  missWords,
  mockLabel,
  type Contrast,
  type SuiteSummary,
  type TrialRecord,
} from '../bench/experiment/index.js'
import { count, groupBy, percent, plain } from '../bench/text/index.js'

const MOST_CONTRASTS = 3

const OFFERED = [
  ['skillUses', 'a skill'],
  ['mcpUses', 'an MCP tool'],
] as const

export function whyTitle({ provenance }: SuiteSummary, name: string): string {
  return labelled(provenance, `What happened in ${name} (descriptions by rule, not verdicts or proven causes):`)
}

/** How each arm missed and where the arms differed most, each with a trial that shows it. */
export function whySentences(suite: SuiteSummary, records: readonly TrialRecord[]): Text[] {
  const byArm = groupBy(records.filter(isMeasured), ({ arm }) => arm)
  const arms = suite.armOrder.map((name) => armRecords(name, byArm.get(name) ?? []))
  const [baseline, ...candidates] = arms
  const contrasts = baseline
    ? candidates.flatMap((candidate) => contrastsBetween(baseline, candidate).slice(0, MOST_CONTRASTS))
    : []
  const label = mockLabel(suite.provenance)
  return [
    ...arms.flatMap((arm) => missSentences(arm.name, arm.records)),
    ...arms.flatMap((arm) => useSentences(arm.name, arm.records)),
    ...contrasts.map(contrastSentence),
  ].map((sentence) => (label ? rich`${label}: ${sentence}` : sentence))
}

export function whyBlocks(name: string, suite: SuiteSummary, records: readonly TrialRecord[]): Block[] {
  const sentences = whySentences(suite, records)
  return sentences.length > 0 ? [paragraph(whyTitle(suite, name)), list(sentences)] : []
}

function see(record: TrialRecord): Text {
  return rich`(see ${trialLink(`${record.task}, arm ${record.arm}, repeat ${record.repeat}`, record)})`
}

function missSentences(arm: string, records: readonly TrialRecord[]): Text[] {
  const failed = records.filter(({ status }) => status === 'failed')
  const byKind = groupBy(failed, ({ miss }) => miss)
  const parts = missKinds
    .map((kind) => ({ kind, same: byKind.get(kind) ?? [] }))
    .toSorted((a, b) => b.same.length - a.same.length)
    .flatMap(({ kind, same }) => (same[0] ? [rich`${missWords[kind]} in ${plain(same.length)} ${see(same[0])}`] : []))
  if (parts.length === 0) return []
  return [rich`${arm} missed ${plain(failed.length)} of ${count(records.length, 'trial')}. It ${joined(parts, '; ')}.`]
}

/** Said even when the other arm has none, since what was never used explains a null result. */
function useSentences(arm: string, records: readonly TrialRecord[]): Text[] {
  return OFFERED.flatMap(([name, thing]) => {
    const seen = records.filter(({ behaviour }) => typeof behaviour?.[name] === 'number')
    const used = seen.filter(({ behaviour }) => behaviour?.[name] !== 0)
    const example = used[0] ?? seen[0]
    if (!example) return []
    const how = used.length > 0 ? `used ${thing} in ${plain(used.length)} of` : `never used ${thing} in`
    return [rich`${arm} ${how} ${count(seen.length, 'trial')} ${see(example)}.`]
  })
}

function contrastSentence({ behaviour, more, less, example }: Contrast): Text {
  const { words, scale } = behaviourWords[behaviour]
  const found =
    scale === 'rate'
      ? `${more.arm} ${words} in ${percent(more.mean)} of its trials, and ${less.arm} in ${percent(less.mean)}`
      : `${more.arm} had more ${words} than ${less.arm}: ${plain(more.mean)} a trial against ${plain(less.mean)}`
  return rich`${found} ${see(example)}.`
}
