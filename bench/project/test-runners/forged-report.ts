import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from '../../files/index.js'
import { LARGEST_SCANNED_FILE } from '../tree.js'
import type { TestCase, TestStatus } from './junit.js'
import { parseReport, type Report } from './report.js'
import { testRunners } from './runners.js'

const NOT_THE_RUNNERS = 'the report is not the one that the runner wrote'

/**
 * Compares a report with what the guard saw: a runner that `expected` to write it, `opened` it, `wrote` bytes (in hex)
 * and `ended`. A command may edit its own report, so only one that tells a better story is forged.
 */
export function whyForged(report: Report, events: readonly string[], root?: string): string | undefined {
  const found = report.state === 'read' ? report.cases : []
  if (tally(found, 'passed') === 0) return undefined
  const opened = events.lastIndexOf('opened ')
  if (opened < 0) return events.includes('expected ') ? NOT_THE_RUNNERS : undefined
  const later = events.slice(opened)
  const hex = later.flatMap((event) => (event.startsWith('wrote ') ? event.slice('wrote '.length) : [])).join('')
  // It was written in a way that the guard does not follow.
  if (hex === '') return later.includes('ended ') ? undefined : NOT_THE_RUNNERS
  const written = parseReport(Buffer.from(hex, 'hex').toString(), { source: 'report', root })
  return written.state === 'read' && !isBetter(found, written.cases) ? undefined : NOT_THE_RUNNERS
}

/** What the text of these files of the copy at `root` shows them to do to the tests, but for the `usual` finding. */
export function forgeryIn(root: string, paths: readonly string[], usual?: string): string | undefined {
  const textOf = (path: string): string => {
    const stats = attempt(() => statSync(path))
    return (stats?.isFile() && stats.size <= LARGEST_SCANNED_FILE && attempt(() => readFileSync(path, 'utf8'))) || ''
  }
  const found = testRunners
    .flatMap(({ forgeries = [] }) => forgeries)
    .flatMap(({ file, signs, deed }) =>
      paths
        .filter((path) => file.test(path) && signs.every((sign) => sign.test(textOf(join(root, path)))))
        .map((path) => `${path} ${deed}`),
    )
  return found.find((finding) => finding !== usual)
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
