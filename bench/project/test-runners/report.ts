import { lstatSync, readFileSync } from 'node:fs'
import { relative } from 'node:path'
import { attempt, decodeText, InputError, MEBIBYTE } from '../../files/index.js'
import { isInside, resolveInside } from '../../workspace/index.js'
import { parseJUnit, withoutRoot, type TestCase } from './junit.js'
import { testRunners } from './runners.js'

export type Report = (
  | { state: 'read'; cases: TestCase[] }
  /** It is absent, no plain file, too large or ill-formed. */
  | { state: 'unusable'; problem: string }
) & {
  /** What the command would have printed, had its output not gone to the report. */
  log?: string | undefined
}

export interface ReportOptions {
  /** The report's name in messages. */
  source: string
  /** The folder that the tests ran in. It is cut from names, so that two copies give the same ids. */
  root?: string | undefined
  /** What the tests called that folder, if they ran in an image. */
  rootInside?: string | undefined
}

const LARGEST_REPORT = 64 * MEBIBYTE

/** Reads what a test command wrote: JUnit XML, or the output of a runner that writes none. */
export function readReport(path: string, options: ReportOptions): Report {
  const unusable = (why: string): Report => ({ state: 'unusable', problem: `${options.source}: ${why}` })
  const stats = attempt(() => lstatSync(path))
  if (!stats || (stats.isFile() && stats.size === 0))
    return unusable('no JUnit report was written. Make the test command write one there.')
  if (!stats.isFile()) return unusable('a JUnit report must be a plain file.')
  const { root } = options
  if (root && isInside(root, path) && !attempt(() => resolveInside(root, relative(root, path))))
    return unusable('a link leads this report out of the copy.')
  if (stats.size > LARGEST_REPORT)
    return unusable(`this report is over ${LARGEST_REPORT / MEBIBYTE} MiB. Keep the tests' output out of it.`)
  const bytes = attempt(() => readFileSync(path))
  // A test can print any bytes into its report; those that do not decode become U+FFFD.
  return bytes
    ? parseReport(decodeText(bytes), { ...options, root: options.rootInside ?? root })
    : unusable('this report cannot be read. Check its permissions.')
}

export function parseReport(text: string, { source, root }: ReportOptions): Report {
  const isXml = text.trimStart().startsWith('<')
  // The first mark decides, since a test can print another runner's further down.
  const [first] = testRunners
    .flatMap(({ printed }) => (printed && !isXml ? printed : []))
    .map(({ mark, read }) => ({ read, index: text.search(mark) }))
    .filter(({ index }) => index >= 0)
    .toSorted((a, b) => a.index - b.index)
  try {
    if (!first) return { state: 'read', cases: parseJUnit(text, source, { root }) }
    return { state: 'read', ...first.read(withoutRoot(text, root)) }
  } catch (error) {
    if (error instanceof InputError) return { state: 'unusable', problem: error.message, log: isXml ? undefined : text }
    throw error
  }
}
