import { classes } from '../result.js'
import { auditDetailSchema, FIXTURE_SUITE, PAIR_SUITE } from '../suite/detail.js'
import { compareText, groupBy, percent, sortedGroups } from '../../text/index.js'
import { auditTerms } from './terms.js'
import { terms, type Block } from '../../document/index.js'
import { isMeasured, labelled, type Provenance, type TrialRecord } from '../../experiment/index.js'
import { mean, wilson } from '../../stats/index.js'

const RUNS_TO_JUDGE = 5
const HOLDING_SHARE = 4 / 5

/** How often the audit was right, in the two suites that know the answers. */
export function accuracyBlocks(records: readonly TrialRecord[], provenance: Provenance): Block[] {
  const suite = records[0]?.suite
  if (suite === FIXTURE_SUITE) return fixtureBlocks(records, provenance)
  return suite === PAIR_SUITE ? pairBlocks(records, provenance) : []
}

/** A fixture needs five runs. Missing runs could go either way, so 3 of 4 is "too few runs" and 4 of 4 is "yes". */
function holds(records: readonly TrialRecord[]): 'yes' | 'no' | 'too few runs' {
  const measured = records.filter(isMeasured)
  const passed = measured.filter(({ status }) => status === 'passed').length
  const runs = Math.max(measured.length, RUNS_TO_JUDGE)
  if (passed / runs >= HOLDING_SHARE) return 'yes'
  return (passed + runs - measured.length) / runs < HOLDING_SHARE ? 'no' : 'too few runs'
}

function fixtureBlocks(records: readonly TrialRecord[], provenance: Provenance): Block[] {
  const rows = sortedGroups(records, (record) => record.task).map(([task, own]) => {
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
    'A trial passes when the audit gives a known requirement its expected class, which does not mean that the code is right.',
    'A fixture holds when 4 of 5 runs give its class.',
    judged > 0 ? `${having('yes')} of ${judged} hold.` : '',
    judged < rows.length ? `For ${rows.length - judged}, there are too few runs to say; use --repeats 5.` : '',
  ]
  return [
    { kind: 'heading', text: 'Audit fixtures' },
    { kind: 'text', text: labelled(provenance, sentences.filter(Boolean).join(' ')) },
    { kind: 'table', tasks: true, header: ['Fixture', 'Expected', 'Given', 'Right', 'Holds'], rows },
    terms(auditTerms(classes)),
  ]
}

/** The mean over tasks, so that repeats of one pair never count as more pairs. */
function describeRate(records: readonly TrialRecord[], metric: string): string {
  const rates = sortedGroups(records, (record) => record.task).flatMap(([, own]) => {
    const values = own.flatMap(({ metrics }) => metrics[metric] ?? [])
    return values.length > 0 ? [mean(values)] : []
  })
  if (rates.length === 0) return 'unavailable'
  const { low, high } = wilson(mean(rates) * rates.length, rates.length)
  return `${percent(mean(rates))} of ${rates.length} (${percent(low)} to ${percent(high)})`
}

function pairBlocks(records: readonly TrialRecord[], provenance: Provenance): Block[] {
  const rows = sortedGroups(records, (record) => record.arm)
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
  const method =
    'A trial passes when it raises an alarm on a planted drift, or none on its clean control. Rates are over the pairs that an arm gave an answer for, with 95% Wilson intervals. A trial with no usable answer counts as failed in the pass rate.'
  const header = ['Arm', 'Catch rate', 'Caught on the planted lines', 'False alarms', 'No usable answer', 'Errored']
  return [
    { kind: 'heading', text: 'Planted drifts and clean controls' },
    { kind: 'text', text: labelled(provenance, method) },
    { kind: 'table', header, rows },
  ]
}
