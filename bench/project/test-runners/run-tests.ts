import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../files/errors.js'
import { shellQuote } from '../../text/words.js'
import { readJUnit, type TestCase } from './junit.js'
import { runProcess, type Command, type ProcessOptions, type ProcessResult } from '../../workspace/process/process.js'
import { makeScratch, removeTree } from '../../workspace/scratch.js'

export const JUNIT_PLACEHOLDER = '{junit}'

export type TestReport =
  | { state: 'read'; cases: TestCase[]; xml: string }
  /** The report was absent or unusable. */
  | { state: 'unusable'; problem: string }
  /** The command has no `{junit}`. */
  | { state: 'exit-code-only' }

export interface TestRun extends ProcessResult {
  report: TestReport
}

/** Runs a command in which `{junit}` stands for a new path outside its working folder, and reads what it wrote there. */
export async function runTests(command: Command, options: ProcessOptions): Promise<TestRun> {
  if (![command].flat().some((word) => word.includes(JUNIT_PLACEHOLDER))) {
    return { ...(await runProcess(command, options)), report: { state: 'exit-code-only' } }
  }
  const folder = makeScratch('report')
  const path = join(folder, 'junit.xml')
  try {
    const filled =
      typeof command === 'string'
        ? command.replaceAll(JUNIT_PLACEHOLDER, () => shellQuote(path))
        : command.map((word) => word.replaceAll(JUNIT_PLACEHOLDER, () => path))
    const sandbox = options.sandbox && { ...options.sandbox, writable: [...(options.sandbox.writable ?? []), folder] }
    const result = await runProcess(filled, { ...options, sandbox })
    return { ...result, report: reportAt(path, options.cwd) }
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
