import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InputError } from '../../files/index.js'
import { shellQuote } from '../../text/index.js'
import { runGuarded, type GuardedRun, type GuardOptions } from './guard.js'
import { readJUnit, type TestCase } from './junit.js'
import { makeScratch, removeTree, type Command, type Copy } from '../../workspace/index.js'

export const JUNIT_PLACEHOLDER = '{junit}'

export type TestReport =
  | { state: 'read'; cases: TestCase[]; xml: string }
  /** The report was absent or unusable. */
  | { state: 'unusable'; problem: string }
  /** The command has no `{junit}`. */
  | { state: 'exit-code-only' }

export interface TestRun extends GuardedRun {
  report: TestReport
}

/** Runs a command in which `{junit}` stands for a new path outside its working folder, and reads what it wrote there. */
export async function runTests(
  copy: Pick<Copy, 'root' | 'run'>,
  command: Command,
  options: GuardOptions,
): Promise<TestRun> {
  if (![command].flat().some((word) => word.includes(JUNIT_PLACEHOLDER))) {
    return { ...(await runGuarded(copy, command, options)), report: { state: 'exit-code-only' } }
  }
  const folder = makeScratch('report')
  const path = join(folder, 'junit.xml')
  try {
    const filled =
      typeof command === 'string'
        ? command.replaceAll(JUNIT_PLACEHOLDER, () => shellQuote(path))
        : command.map((word) => word.replaceAll(JUNIT_PLACEHOLDER, () => path))
    const writable = [...(options.writable ?? []), folder]
    const result = await runGuarded(copy, filled, { ...options, writable, reportPath: path })
    return { ...result, report: reportAt(path, resolve(copy.root, options.cwd ?? '')) }
  } finally {
    removeTree(folder)
  }
}

function reportAt(path: string, root: string): TestReport {
  try {
    const cases = readJUnit(path, { root, source: JUNIT_PLACEHOLDER })
    return { state: 'read', cases, xml: readFileSync(path, 'utf8') }
  } catch (error) {
    if (error instanceof InputError) return { state: 'unusable', problem: error.message }
    throw error
  }
}
