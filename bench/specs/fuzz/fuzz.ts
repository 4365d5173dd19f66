import * as fc from 'fast-check'
import { InputError } from '../../files/index.js'
import { shellQuote } from '../../text/index.js'
import { mapThrough, TIMED_OUT, type Engine } from '../runner.js'
import type { Tier } from '../synthesis/blueprint.js'
import { drawOf, randomSpec, specArbitrary } from '../synthesis/random.js'
import type { SynthesizedSpec } from '../synthesis/render.js'
import { problemsOf } from './problems.js'

export interface Shrunk {
  name: string
  text: string
  problems: string[]
}

export interface FuzzFailure {
  seed: number
  tier: Tier
  problems: string[]
  replay: string
  /** Null for a timeout, and past the first few failures; replaying one of those shrinks it. */
  shrunk: Shrunk | null
}

export interface FuzzResult {
  schemaVersion: 1
  total: number
  passed: number
  failures: FuzzFailure[]
}

const MOST_SPECS = 1_000_000

/** Each step of a shrink runs the engine, and a command costs a process. */
const SHRINKING = { builtIn: { failures: 3, runs: 1000 }, command: { failures: 1, runs: 40 } }

export function seedsFrom(first: number, amount: number): number[] {
  if (amount > MOST_SPECS) throw new InputError(`--n is over the limit of ${MOST_SPECS}. Run it in parts, with --seed.`)
  // Past 32 bits, seeds would repeat earlier specs.
  if (first + amount > 2 ** 32) throw new InputError(`Seeds end at ${2 ** 32 - 1}. Give a smaller --seed.`)
  return Array.from({ length: amount }, (_, index) => first + index)
}

export async function checkSpec(engine: Engine, spec: SynthesizedSpec): Promise<string[]> {
  return problemsOf(spec.reference, await engine.run(spec))
}

export async function fuzz(engine: Engine, seeds: readonly number[]): Promise<FuzzResult> {
  const outcomes = await mapThrough(engine, seeds, async (seed): Promise<FuzzFailure[]> => {
    const spec = randomSpec(seed)
    const problems = await checkSpec(engine, spec)
    return problems.length === 0
      ? []
      : [{ seed, tier: spec.tier, problems, replay: replayOf(engine, seed), shrunk: null }]
  })
  const failures = outcomes.flat()
  const effort = SHRINKING[engine.command === undefined ? 'builtIn' : 'command']
  for (const failure of failures.slice(0, effort.failures)) failure.shrunk = await shrink(engine, failure, effort.runs)
  return { schemaVersion: 1, total: seeds.length, passed: seeds.length - failures.length, failures }
}

function replayOf({ command }: Engine, seed: number): string {
  return `intentbench fuzz --n 1 --seed ${seed}${command === undefined ? '' : ` --engine ${shellQuote(command)}`}`
}

/** The smallest spec that still fails, as far as so many runs of the engine can find it. */
async function shrink(engine: Engine, { seed, problems }: FuzzFailure, runs: number): Promise<Shrunk | null> {
  // A hung engine would take its whole time limit at every step.
  if (problems.some((problem) => problem.startsWith(TIMED_OUT))) return null
  const { name, text } = randomSpec(seed)
  const seen = new Map([[text, problems]])
  let smallest: Shrunk = { name, text, problems }
  const passes = async (spec: SynthesizedSpec): Promise<boolean> => {
    const found = seen.get(spec.text) ?? (seen.size > runs ? [] : await checkSpec(engine, spec))
    seen.set(spec.text, found)
    if (found.length > 0) smallest = { name: spec.name, text: spec.text, problems: found }
    return found.length === 0
  }
  await fc.check(fc.asyncProperty(specArbitrary, passes), drawOf(seed))
  return smallest
}
