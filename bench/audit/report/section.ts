import { auditDetailSchema, FIXTURE_SUITE, PAIR_SUITE } from '../index.js'
import { compareText, groupBy, markdownTable, percent } from '../../text/index.js'
import { isMeasured, type TrialRecord } from '../../experiment/index.js'
import { mean, wilson } from '../../stats/index.js'

const RUNS_TO_JUDGE = 5
const HOLDING_SHARE = 4 / 5

/** The audit suites' own lines in results.md; empty when the run has none of their records. */
export function auditSection(records: readonly TrialRecord[]): string {
  const of = (name: string): TrialRecord[] => records.filter(({ suite }) => suite === name)
  return [...fixtureBlocks(of(FIXTURE_SUITE)), ...pairBlocks(of(PAIR_SUITE))].join('\n\n')
}

function labelOf(records: readonly TrialRecord[]): string {
  return records.some(({ mock }) => mock) ? 'MOCK: ' : ''
}

function sortedGroups(records: readonly TrialRecord[], key: 'task' | 'arm'): [string, TrialRecord[]][] {
  return [...groupBy(records, (record) => record[key])].toSorted(([a], [b]) => compareText(a, b))
}

/** A fixture is judged on at least five runs, of which those that errored could have gone either way. */
function holds(records: readonly TrialRecord[]): 'yes' | 'no' | 'too few runs' {
  const measured = records.filter(isMeasured)
  const passed = measured.filter(({ status }) => status === 'passed').length
  const runs = Math.max(measured.length, RUNS_TO_JUDGE)
  if (passed / runs >= HOLDING_SHARE) return 'yes'
  return (passed + runs - measured.length) / runs < HOLDING_SHARE ? 'no' : 'too few runs'
}

function fixtureBlocks(records: readonly TrialRecord[]): string[] {
  if (records.length === 0) return []
  const rows = sortedGroups(records, 'task').map(([task, own]) => {
    const measured = own.filter(isMeasured)
    const details = measured.map(({ detail }) => auditDetailSchema.safeParse(detail).data)
    const given = [...groupBy(details, (detail) => detail?.actual ?? 'no class')].map(
      ([name, { length }]) => `${name} × ${length}`,
    )
    const passed = measured.filter(({ status }) => status === 'passed').length
    return [
      task,
      details.find(Boolean)?.expected ?? 'unavailable',
      given.toSorted(compareText).join(', '),
      `${passed} of ${measured.length}`,
      holds(own),
    ]
  })
  const having = (word: string): number => rows.filter((row) => row.at(-1) === word).length
  const judged = rows.length - having('too few runs')
  const sentences = [
    'A fixture holds when 4 of 5 runs give its class.',
    judged > 0 ? `${having('yes')} of ${judged} hold.` : '',
    judged < rows.length ? `For ${rows.length - judged}, there are too few runs to say; use --repeats 5.` : '',
  ]
  return [
    `## Audit fixtures${labelOf(records) && ' (MOCK)'}`,
    labelOf(records) + sentences.filter(Boolean).join(' '),
    markdownTable(['Fixture', 'Expected', 'Given', 'Right', 'Holds'], rows),
  ]
}

/** The mean over tasks, so that repeats of one pair never count as more pairs. */
function describeRate(records: readonly TrialRecord[], metric: string): string {
  const rates = sortedGroups(records, 'task').flatMap(([, own]) => {
    const values = own.flatMap(({ metrics }) => metrics[metric] ?? [])
    return values.length > 0 ? [mean(values)] : []
  })
  if (rates.length === 0) return 'unavailable'
  const { low, high } = wilson(mean(rates) * rates.length, rates.length)
  return `${percent(mean(rates))} of ${rates.length} (${percent(low)} to ${percent(high)})`
}

function pairBlocks(records: readonly TrialRecord[]): string[] {
  if (records.length === 0) return []
  const rows = sortedGroups(records, 'arm')
    .toReversed()
    .map(([arm, own]) => {
      const measured = own.filter(isMeasured)
      const unanswered = measured.filter(({ metrics }) => metrics['caught'] == null && metrics['falseAlarm'] == null)
      return [
        arm,
        ...['caught', 'located', 'falseAlarm'].map((metric) => describeRate(measured, metric)),
        unanswered.length,
        own.length - measured.length,
      ]
    })
  return [
    `## Planted drifts and clean controls${labelOf(records) && ' (MOCK)'}`,
    `${labelOf(records)}Rates are over the pairs that an arm gave an answer for, with 95% Wilson intervals. A trial with no usable answer counts as failed in the pass rate.`,
    markdownTable(
      ['Arm', 'Catch rate', 'Caught on the planted lines', 'False alarms', 'No usable answer', 'Errored'],
      rows,
    ),
  ]
}
