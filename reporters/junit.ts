import { describeGate, trialName, type GateResult, type TrialRecord } from '../bench/experiment/index.js'
import { escapeMarkup, groupBy } from '../bench/text/index.js'

interface TestCase {
  suite: string
  name: string
  seconds?: number | null
  /** Nothing, when it passed. */
  ending?: 'failure' | 'error' | 'skipped'
  message: string
}

/** JUnit XML for CI. As in vitest, gates decide: a miss is a passing case that says so, and missing data is a skip. */
export function renderJUnit(records: readonly TrialRecord[], gates: readonly GateResult[]): string {
  const cases = [...records.map(trialCase), ...gates.map(gateCase)]
  const suites = [...groupBy(cases, ({ suite }) => suite)].map(
    ([name, own]) =>
      `  <testsuite name="${escapeMarkup(name)}" ${counts(own)}>\n${own.map(renderCase).join('')}  </testsuite>\n`,
  )
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="intentbench" ${counts(cases)}>\n${suites.join('')}</testsuites>\n`
}

function trialCase(record: TrialRecord): TestCase {
  const { suite, status, reason, mock, metrics } = record
  return {
    suite,
    name: `${mock ? 'MOCK ' : ''}${trialName(record)}`,
    seconds: metrics['wallTime'],
    ending: status === 'errored' || status === 'skipped' ? 'skipped' : undefined,
    message: [status === 'failed' ? 'miss' : status, ...(reason ? [reason] : [])].join(': '),
  }
}

function gateCase(gate: GateResult): TestCase {
  const endings = { passed: undefined, failed: 'failure', undecided: 'error' } as const
  return { suite: gate.suite, name: `gate: ${gate.name}`, ending: endings[gate.outcome], message: describeGate(gate) }
}

function counts(cases: readonly TestCase[]): string {
  const ended = (ending: TestCase['ending']): number => cases.filter((each) => each.ending === ending).length
  return `tests="${cases.length}" failures="${ended('failure')}" errors="${ended('error')}" skipped="${ended('skipped')}"`
}

function renderCase({ suite, name, seconds, ending, message }: TestCase): string {
  const text = escapeMarkup(message)
  const body = ending ? `<${ending} message="${text}"/>` : `<system-out>${text}</system-out>`
  const time = seconds == null ? '' : ` time="${seconds}"`
  return `    <testcase classname="${escapeMarkup(suite)}" name="${escapeMarkup(name)}"${time}>${body}</testcase>\n`
}
