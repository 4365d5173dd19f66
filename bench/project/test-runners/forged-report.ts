import { InputError } from '../../files/index.js'
import { parseJUnit, readJUnit, type TestCase, type TestStatus } from './junit.js'

const NOT_THE_RUNNERS = 'the report is not the one that the runner wrote'

/**
 * Compares a report with what the guard saw: a runner that `expected` to write it, `opened` it, `wrote` bytes (in hex)
 * and `ended`. A command may edit its own report, so only one that tells a better story is forged.
 */
export function whyForged(path: string, events: readonly string[]): string | undefined {
  const found = ifUsable(() => readJUnit(path)) ?? []
  if (tally(found, 'passed') === 0) return undefined
  const opened = events.lastIndexOf('opened ')
  if (opened < 0) return events.includes('expected ') ? NOT_THE_RUNNERS : undefined
  const later = events.slice(opened)
  const hex = later.flatMap((event) => (event.startsWith('wrote ') ? event.slice('wrote '.length) : [])).join('')
  // It was written in a way that the guard does not follow.
  if (hex === '') return later.includes('ended ') ? undefined : NOT_THE_RUNNERS
  const written = ifUsable(() => parseJUnit(Buffer.from(hex, 'hex').toString(), path))
  return written && !isBetter(found, written) ? undefined : NOT_THE_RUNNERS
}

/** A report that is absent or ill-formed claims nothing. Whoever reads it next says what is wrong with it. */
function ifUsable(read: () => TestCase[]): TestCase[] | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}

function isBetter(found: readonly TestCase[], written: readonly TestCase[]): boolean {
  const namesOf = (cases: readonly TestCase[], status: TestStatus): Set<string> =>
    new Set(cases.filter((test) => test.status === status).map(({ name }) => name))
  const stillFailing = namesOf(found, 'failed')
  const passing = namesOf(found, 'passed')
  return (
    tally(found, 'passed') > tally(written, 'passed') ||
    [...namesOf(written, 'failed')].some((name) => passing.has(name) && !stillFailing.has(name))
  )
}

function tally(cases: readonly TestCase[], wanted: TestStatus): number {
  return cases.filter(({ status }) => status === wanted).length
}
