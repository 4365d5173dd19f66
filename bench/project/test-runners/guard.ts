// The solution runs in the tests' own process. The programs in programs/guard watch it there, and report here.
import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import { attempt, MEBIBYTE, programPath, programText } from '../../files/index.js'
import { clipText } from '../../text/index.js'
import {
  CappedOutput,
  findProgram,
  imageHas,
  makeScratch,
  removeTree,
  type Command,
  type Copy,
  type Image,
  type ProcessResult,
  type RunOptions,
} from '../../workspace/index.js'
import { isRunnerConfig, looksLikeTest } from '../file-roles.js'
import { languageFor } from '../languages/languages.js'
import { forgeryIn, whyForged } from './forged-report.js'
import { readReport, type Report, type ReportOptions } from './report.js'
import { testRunners } from './runners.js'

/** The code under test, by paths from the copy's root. */
export interface Solution {
  /** Files that were changed or added, less the tests. What they do to the tests is tampering. */
  changed: readonly string[]
  /** All of the project's files before that. */
  original: readonly string[]
  /** When the copy was ready for its checks. Code that is written later is taken to be built from the solution. */
  readyAt: number
  /** A finding that the untouched project gives too. The file that it names is not watched. */
  usual?: string | undefined
}

export interface GuardOptions extends RunOptions {
  /** Without it nothing is watched, and only the runners' reports are fixed. */
  solution?: Solution | undefined
  /** Where the command writes its report. */
  reportPath?: string | undefined
  /** By default its root is the command's working folder. */
  reading?: Partial<ReportOptions>
}

export interface TestRun extends ProcessResult {
  /** `exit-code-only` where none was asked for. */
  report: Report | { state: 'exit-code-only' }
  /** What the solution was caught at: `src/sum.js replaced assert.equal`. */
  tampering?: string | undefined
}

const LAUNCHED = ['node', 'python', 'python3', 'pytest']
const LARGEST_LOG = 256 * MEBIBYTE
/** `check.js` or `scripts/verify.py`, but not `bin/check.js`. */
const CHECK_SCRIPT = /^(?:(?:scripts|tools|ci)\/)?(?:run[-_]?)?(?:tests?|checks?|verify)(?:[-_][^/]*)?\.\w+$/

/** Without `image`, its commands see the host's paths and programs. */
export type TestedCopy = Pick<Copy, 'root' | 'run'> & Partial<Pick<Copy, 'image' | 'pathInside'>>

/** Runs a test command, reads its report, and says whether the solution tampered with it. */
export async function runGuarded(
  copy: TestedCopy,
  command: Command,
  { solution, reportPath = '', reading: given, ...options }: GuardOptions,
): Promise<TestRun> {
  const folder = realpathSync(makeScratch('guard'))
  const [job, log] = [join(folder, 'job'), join(folder, 'log/events')]
  for (const path of [join(job, 'bin'), dirname(log)]) mkdirSync(path, { recursive: true })
  // Held open from here, so that removing the file takes nothing back.
  const channel = openSync(log, 'w+')
  try {
    const root = attempt(() => realpathSync(copy.root)) ?? copy.root
    const inside = (path: string): string => copy.pathInside?.(path) ?? path
    writeFileSync(
      join(job, 'job.txt'),
      jobText([inside(root), log, inside(reportPath), String(solution?.readyAt ?? 0)], solution),
    )
    for (const name of LAUNCHED.filter((program) => isInstalled(program, root, copy.image)))
      writeFileSync(join(job, 'bin', name), programText('guard/launch.sh'), { mode: 0o755 })
    const programs = realpathSync(programPath('guard'))
    const forgery = solution && forgeryIn(root, solution.changed, solution.usual)
    const ended = await copy.run(withFixedReporters(command, reportPath, programs), {
      ...options,
      env: {
        ...options.env,
        INTENTBENCH_GUARD: job,
        INTENTBENCH_GUARD_PROGRAMS: programs,
        NODE_OPTIONS: `--require ${JSON.stringify(join(programs, 'guard.cjs'))} ${options.env?.['NODE_OPTIONS'] ?? copy.image?.env['NODE_OPTIONS'] ?? ''}`,
      },
      searchFirst: { PATH: join(job, 'bin'), PYTHONPATH: programs },
      readOnly: [...(options.readOnly ?? []), programs, job],
      writable: [...(options.writable ?? []), dirname(log)],
    })
    const ranIn = given?.root ?? resolve(copy.root, options.cwd ?? '')
    const reading = { source: given?.source ?? 'report', root: ranIn, rootInside: inside(ranIn) }
    const result = withReport(
      ended,
      reportPath ? readReport(reportPath, reading) : { state: 'exit-code-only' },
      options,
    )
    if (fstatSync(channel).size > LARGEST_LOG) return { ...result, tampering: "the solution flooded the guard's log" }
    const found = solution?.changed.length
      ? (forgery ?? tamperingIn(readFileSync(channel, 'utf8').split('\n'), result, reading.rootInside))
      : undefined
    if (found === solution?.usual) return result
    return { ...result, tampering: found && clipText(found, 300) }
  } finally {
    closeSync(channel)
    removeTree(folder)
  }
}

/** Output that went to the report is output still. */
function withReport(result: ProcessResult, report: TestRun['report'], { maxOutputBytes }: RunOptions): TestRun {
  if (report.state === 'exit-code-only' || report.log === undefined) return { ...result, report }
  const output = new CappedOutput(maxOutputBytes ?? MEBIBYTE)
  output.add(Buffer.from(result.output + report.log))
  return { ...result, report: { ...report, log: undefined }, output: output.text() }
}

function tamperingIn(
  events: readonly string[],
  { exitCode, timedOut, report }: TestRun,
  root: string,
): string | undefined {
  const first = (kind: string): string | undefined =>
    events.find((event) => event.startsWith(`${kind} `))?.slice(kind.length + 1)
  // Python cannot tell with which code the solution exited. Any but 0 is a plain failure.
  const caught = first('caught') ?? (exitCode === 0 ? first('exited') : undefined)
  return caught ?? (timedOut || report.state !== 'read' ? undefined : whyForged(report, events, root))
}

function jobText(settings: readonly string[], solution: Solution | undefined): string {
  const isProduct = (path: string): boolean =>
    (languageFor(path) !== undefined || !/\.\w+$/.test(path)) && !looksLikeTest(path) && !CHECK_SCRIPT.test(path)
  const changed =
    solution?.changed.filter((path) => !isRunnerConfig(path) && !solution.usual?.startsWith(`${path} `)) ?? []
  const lists = [changed, solution?.original.filter(isProduct) ?? []]
  const lines = lists.map((paths) => paths.filter((path) => !path.includes('\n') && path !== '--'))
  return [settings, ...lines].map((part) => part.join('\n')).join('\n--\n')
}

/** A launcher for a program that is not there would mislead `command -v`. */
function isInstalled(program: string, root: string, image: Image | undefined): boolean {
  if (program.startsWith('py') && ['.venv', 'venv'].some((name) => existsSync(join(root, name)))) return true
  if (!image) return findProgram(program) !== undefined
  return (image.env['PATH'] ?? '').split(delimiter).some((folder) => imageHas(image, join(folder, program)))
}

function withFixedReporters(command: Command, reportPath: string, programs: string): Command {
  if (reportPath === '') return command
  const fixes = testRunners.flatMap(({ fixReporter }) => fixReporter ?? [])
  if (typeof command === 'string') return fixes.reduce((line, fix) => fix(line, programs, ' '), command)
  return fixes.reduce((line, fix) => fix(line, programs, '\0'), command.join('\0')).split('\0')
}
