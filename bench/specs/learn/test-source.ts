import { existsSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { z } from 'zod'
import { packagePath, readJson } from '../../files/index.js'
import type { SubjectOrigin } from '../subject.js'
import type { PlannedCheck } from './checks.js'

/** A command, and the folder that it runs in, as seen from a generated test. */
export interface EngineAddress {
  command: string
  cwd: string
}

const CLAIMS = { covered: 'is covered', sound: 'has sound items', absent: 'no longer gives this item' }
const TITLE_LENGTH = 60

/** Vitest and Vite act on these words wherever they stand in a file, string or not. */
const READ_BY_TOOLS =
  /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|@(?=vitest|jest|module-tag)|(?<=import|\bvi|process)\.(?=\w)|(?<=sourceMapping|source)U(?=RL)/g

/** A literal in which any text stays data. */
export function literal(value: unknown): string {
  return JSON.stringify(value).replace(
    READ_BY_TOOLS,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function checkTestSource(
  folder: string,
  source: SubjectOrigin,
  engine: EngineAddress | undefined,
  checks: readonly PlannedCheck[],
): string {
  return [
    '// Written by `intentbench learn`. Run that again instead of editing this file.',
    '// A guard has to stay green. An open target is skipped; INTENTBENCH_TARGETS=1 makes it fail.',
    "import { test } from 'vitest'",
    `import { specChecks } from ${importFrom(folder)}`,
    '',
    `const checks = specChecks(import.meta.url, ${literal(source)}${engine ? `, ${literal(engine)}` : ''})`,
    ...checks.map(testOf),
    '',
  ].join('\n')
}

export function fuzzTestSource(folder: string, seeds: readonly number[], engine: EngineAddress | undefined): string {
  return [
    '// Written by `intentbench fuzz --gen-tests`. Run that again instead of editing this file.',
    "import { expect, test } from 'vitest'",
    `import { seedChecks } from ${importFrom(folder)}`,
    '',
    `const problemsAt = seedChecks(import.meta.url${engine ? `, ${literal(engine)}` : ''})`,
    `const seeds = Array.from({ length: ${seeds.length} }, (_, index) => ${seeds[0]} + index)`,
    '',
    "test.for(seeds)('seed %i: every planted requirement is recovered, and no distractor', { timeout: 120_000 }, async (seed) => {",
    '  expect(await problemsAt(seed)).toEqual([])',
    '})',
    '',
  ].join('\n')
}

export function addressOf(command: string | undefined, folder: string): EngineAddress | undefined {
  return command === undefined ? undefined : { command, cwd: relative(folder, '.') || '.' }
}

function testOf({ role, ptr, kind, text, occurrence }: PlannedCheck): string {
  const opening = text.length > TITLE_LENGTH ? `${text.slice(0, TITLE_LENGTH).replace(/\s+\S*$/, '')} …` : text
  const title = literal(`${role}: ${ptr || 'the checklist'} ${CLAIMS[kind]}: ${opening}`)
  const check = `{ kind: '${kind}', text: ${literal(text)}${occurrence ? `, occurrence: ${occurrence}` : ''} }`
  const [parameter, call] = role === 'guard' ? ['', `guard(${check})`] : ['context', `target(${check}, context)`]
  return `\ntest(${title}, checks.options, (${parameter}) =>\n  checks.${call})`
}

/** The package's name where that resolves; elsewhere, the way to this copy of it. */
function importFrom(folder: string): string {
  if (findsPackage(resolve(folder))) return "'intentbench/specs'"
  return literal(`./${relative(folder, packagePath('dist/bench/public/specs.js'))}`)
}

function findsPackage(folder: string): boolean {
  const manifest = join(folder, 'package.json')
  if (existsSync(join(folder, 'node_modules', 'intentbench'))) return true
  const named = z.object({ name: z.unknown().optional() })
  if (existsSync(manifest) && readJson(manifest, named, { what: 'package manifest' }).name === 'intentbench')
    return true
  return folder !== dirname(folder) && findsPackage(dirname(folder))
}
