import { appendFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { gateLines, renderJUnit, renderTerminal, type Report } from '../../reporters/index.js'
import { judgeRun, type Gates, type Shard } from '../experiment/index.js'
import { storing, writeOwn } from '../files/index.js'
import { escapeMarkdown } from '../text/index.js'
import { exitCodes, print, printJson, type ExitCode } from '../terminal/index.js'

export const JUNIT_SIGNATURE: RegExp = /<testsuites name="intentbench"/

/** GitHub drops a step's summary when it is over 1 MiB. */
const LONGEST_JOB_SUMMARY = 300_000

export interface Conclusion {
  gates: Gates
  mockChosen: boolean
  shard?: Shard
  partial?: boolean
  json?: boolean
  junit?: string
  /** Where the reports were written, if they were. */
  folder?: string
}

/** Checks the gates, prints the answer, writes what CI reads, and returns the exit code that they call for. */
export function conclude({ results, records, plans, markdown }: Report, conclusion: Conclusion): ExitCode {
  const { json, junit, folder } = conclusion
  const outcome = judgeRun(results, plans, conclusion)
  if (junit !== undefined)
    writeOwn([{ path: junit, content: renderJUnit(records, outcome.gates), signature: JUNIT_SIGNATURE }], '--junit')
  appendJobSummary(markdown, gateLines(outcome))
  const where = folder === undefined ? '' : `\n\nReport: ${shownPath(join(folder, 'report.html'))} and results.md`
  if (json) printJson({ ...results, gates: outcome.gates })
  else print(renderTerminal(results, records, outcome) + where)
  return { passed: exitCodes.done, failed: exitCodes.failed, undecided: exitCodes.incomplete }[outcome.overall]
}

export function shownPath(path: string): string {
  const short = relative(process.cwd(), path) || '.'
  return short.startsWith('..') ? path : short
}

function appendJobSummary(markdown: string, gates: readonly string[]): void {
  const path = process.env['GITHUB_STEP_SUMMARY']
  if (!path) return
  const fits = markdown.length <= LONGEST_JOB_SUMMARY
  const report = fits
    ? markdown
    : `${markdown.slice(0, markdown.lastIndexOf('\n', LONGEST_JOB_SUMMARY))}\n\nThe rest is in results.md.\n`
  const gateList =
    gates.length > 0 ? `\n## Gates\n\n${gates.map((line) => `- ${escapeMarkdown(line)}\n`).join('')}` : ''
  storing(path, () => appendFileSync(path, `${report}${gateList}\n`))
}

const PRECEDENCE: ExitCode[] = [
  exitCodes.interrupted,
  exitCodes.internal,
  exitCodes.badInput,
  exitCodes.failed,
  exitCodes.incomplete,
]

/** The exit code to give when several apply. */
export function gravest(...codes: ExitCode[]): ExitCode {
  return PRECEDENCE.find((code) => codes.includes(code)) ?? exitCodes.done
}
