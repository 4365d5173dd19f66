import { jsonText } from '../files/index.js'
import { z } from 'zod'

/** The keys of `package.json` that choose, configure or start a test runner. */
const RUNNER_KEYS = new Set(['scripts', 'config', 'jest', 'jest-junit', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'babel'])

const manifestSchema = z.record(z.string(), z.unknown())

/** The agent's `package.json` with the runner's keys as they were; undefined when either text is no manifest. */
export function withRunnerKeysOf(original: string, changed: string): string | undefined {
  const [before, after] = [parse(original), parse(changed)]
  if (!before || !after) return undefined
  const runnerPart = (entries: [string, unknown][]): [string, unknown][] =>
    entries.filter(([key]) => RUNNER_KEYS.has(key))
  if (JSON.stringify(runnerPart(before)) === JSON.stringify(runnerPart(after))) return changed
  const entries = [...after.filter(([key]) => !RUNNER_KEYS.has(key)), ...runnerPart(before)]
  return jsonText(Object.fromEntries(entries))
}

function parse(text: string): [string, unknown][] | undefined {
  try {
    return Object.entries(manifestSchema.parse(JSON.parse(text)))
  } catch {
    return undefined
  }
}
