import { basename, dirname, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { checkSpec } from './fuzz/fuzz.js'
import { judgeOf, type Check, type Judge } from './learn/checks.js'
import type { EngineAddress } from './learn/test-source.js'
import { DEFAULT_ENGINE_TIMEOUT, engineFor, type Engine } from './runner.js'
import { assess, loadSubject, resolvedFrom, type SubjectOrigin } from './subject.js'
import { randomSpec } from './synthesis/random.js'

export interface SpecChecks {
  /** For vitest's `test`: the first one waits for the engine. */
  options: { timeout: number }
  /** Throws unless the check is met. */
  guard: (check: Check) => Promise<void>
  /** Skips the test unless the check is met; with INTENTBENCH_TARGETS=1, throws instead. */
  target: (check: Check, context: { skip: (note: string) => void }) => Promise<void>
}

/** Runs the engine on a spec, once, and checks what it gave. Paths are relative to the test file. */
export function specChecks(testUrl: string, source: SubjectOrigin, engine?: EngineAddress): SpecChecks {
  const file = fileURLToPath(testUrl)
  let judge: Promise<Judge> | undefined
  const start = async (): Promise<Judge> => {
    const subject = loadSubject(resolvedFrom(dirname(file), source), basename(file, '.test.ts'))
    const { evaluation, problem } = await assess(subject, engineAt(testUrl, engine))
    return problem === undefined ? judgeOf(evaluation) : () => problem
  }
  const whyUnmet = async (check: Check): Promise<string | undefined> => (await (judge ??= start()))(check)
  const guard = async (check: Check): Promise<void> => {
    const why = await whyUnmet(check)
    if (why !== undefined) throw new Error(`Not met: ${why}.\n${check.text}`)
  }
  return {
    options: { timeout: 2000 * DEFAULT_ENGINE_TIMEOUT },
    guard,
    async target(check, context) {
      if (process.env['INTENTBENCH_TARGETS'] === '1') return guard(check)
      const why = await whyUnmet(check)
      if (why !== undefined) context.skip(`open target: ${why}`)
    },
  }
}

/** Gives a function that says why the engine fails on a seed's spec; its answer is empty when it passes. */
export function seedChecks(testUrl: string, address?: EngineAddress): (seed: number) => Promise<string[]> {
  const engine = engineAt(testUrl, address)
  return (seed) => checkSpec(engine, randomSpec(seed))
}

function engineAt(testUrl: string, address: EngineAddress | undefined): Engine {
  return engineFor(address?.command, { cwd: resolve(dirname(fileURLToPath(testUrl)), address?.cwd ?? '.') })
}
