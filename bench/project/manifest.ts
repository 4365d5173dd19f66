import { z } from 'zod'
import { jsonText, tryParseJson } from '../files/index.js'

/** The keys of `package.json` that choose, configure or start a test runner. */
const RUNNER_KEYS = new Set(['scripts', 'config', 'jest', 'jest-junit', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'babel'])

const manifestSchema = z.record(z.string(), z.unknown())
const scriptsSchema = z.record(z.string(), z.string())

/** The keys of a `package.json`; undefined when the text is none. Like npm, it allows a byte order mark. */
export function manifestIn(text: string): Record<string, unknown> | undefined {
  return manifestSchema.safeParse(tryParseJson(text.trim())).data
}

/** The scripts of a `package.json`; none if it is not a usable one. */
export function packageScriptsIn(bytes: Uint8Array): Record<string, string> {
  return scriptsSchema.safeParse(manifestIn(new TextDecoder().decode(bytes))?.['scripts']).data ?? {}
}

/** The agent's `package.json` with the runner's keys as they were; undefined when either text is no manifest. */
export function withRunnerKeysOf(original: string, changed: string): string | undefined {
  const [before, after] = [entriesIn(original), entriesIn(changed)]
  if (!before || !after) return undefined
  const runnerPart = (entries: [string, unknown][]): [string, unknown][] =>
    entries.filter(([key]) => RUNNER_KEYS.has(key))
  if (JSON.stringify(runnerPart(before)) === JSON.stringify(runnerPart(after))) return changed
  const entries = [...after.filter(([key]) => !RUNNER_KEYS.has(key)), ...runnerPart(before)]
  return jsonText(Object.fromEntries(entries))
}

function entriesIn(text: string): [string, unknown][] | undefined {
  const manifest = manifestIn(text)
  return manifest && Object.entries(manifest)
}
