import { stripVTControlCharacters } from 'node:util'
import { plainText } from '../bench/document/index.js'
import {
  COMPLETENESS,
  describeGate,
  labelled,
  type RunOutcome,
  type Results,
  type TrialRecord,
} from '../bench/experiment/index.js'
import { count, groupBy } from '../bench/text/index.js'
import { cautions, powerSentences, suitesInOrder, verdictSentences } from './sentences.js'
import { missingByReason } from './tables.js'
import { whySentences, whyTitle } from './why.js'

const REASONS_SHOWN = 3

/** What a run, `analyze` and `compare` print. */
export function renderTerminal(results: Results, records: readonly TrialRecord[], outcome: RunOutcome): string {
  const verdicts = suitesInOrder(results).flatMap(([name, suite]) => [
    ...verdictSentences(name, suite, results),
    ...powerSentences(suite),
    ...suite.notes.map((note) => labelled(suite.provenance, `${name}: ${note}`)),
  ])
  const bySuite = groupBy(records, ({ suite }) => suite)
  const whys = suitesInOrder(results).map(([name, suite]) => {
    const sentences = whySentences(suite, bySuite.get(name) ?? []).map((sentence) => `- ${plainText(sentence)}`)
    return sentences.length > 0 ? [whyTitle(suite, name), ...sentences] : []
  })
  const missing = missingLines(records).map((line) => labelled(results.provenance, line))
  const paragraphs = [verdicts, ...whys, [...cautions(results), ...missing], gateLines(outcome)].filter(
    ({ length }) => length > 0,
  )
  return paragraphs.map((lines) => lines.map(printable).join('\n')).join('\n\n')
}

/** The gates that were asked for, and the completeness gate if it did not pass. */
export function gateLines({ gates, measured }: RunOutcome): string[] {
  const lines = gates.filter(({ name, outcome }) => name !== COMPLETENESS || outcome !== 'passed').map(describeGate)
  return measured ? lines : [...lines, 'The run is incomplete: nothing was measured.']
}

function missingLines(records: readonly TrialRecord[]): string[] {
  return (['errored', 'skipped'] as const).flatMap((status) =>
    missingByReason(records.filter((record) => record.status === status))
      .slice(0, REASONS_SHOWN)
      .map(([reason, same]) => `${count(same.length, 'trial')} ${reason}`),
  )
}

/** Names and reasons come from users and models, and must not steer the terminal. */
export function printable(line: string): string {
  return stripVTControlCharacters(line).replace(/[\u0000-\u001f\u007f-\u009f]+/g, ' ')
}
