import { resolve } from 'node:path'
import type { Config } from '../../config.js'
import { InputError } from '../../input/errors.js'
import { packagePath } from '../../input/package.js'
import { kindOf } from '../../input/paths.js'

export const bundledSuites = ['intent', 'edits', 'audit', 'specs', 'simplify'] as const

/** Suite files, as paths from the current folder, and bundled suites, by name: the same on any machine. */
export interface Selection {
  files: string[]
  suites: string[]
}

/** Flags that mean nothing outside one suite, and so choose it when nothing else is chosen. */
const IMPLIED_BY: Record<string, string[]> = {
  intent: ['pilot', 'full', 'task', 'tasks', 'tag', 'agent', 'arm'],
  edits: ['models', 'pool', 'draw'],
  specs: ['engine', 'spec', 'learning'],
}

function impliedSuites(options: Record<string, unknown>): string[] {
  return Object.entries(IMPLIED_BY).flatMap(([suite, keys]) => (keys.some((key) => options[key]) ? [suite] : []))
}

/** What was typed wins as a whole; then the config; then every bundled suite. */
export function selectSuites(typed: Selection, flags: Record<string, unknown>, config: Config): Selection {
  const definesArms = config.arms !== undefined && !Array.isArray(config.arms)
  const choices: Selection[] = [
    typed,
    { files: [], suites: impliedSuites(flags) },
    { files: config.files ?? [], suites: config.suite ?? impliedSuites({ ...config, arm: definesArms }) },
  ]
  const chosen = choices.find(({ files, suites }) => files.length + suites.length > 0) ?? {
    files: [],
    suites: [...bundledSuites],
  }
  const unknown = chosen.suites.find((name) => !bundledSuites.some((bundled) => bundled === name))
  if (unknown === undefined) return chosen
  throw new InputError(
    `There is no bundled suite named ${unknown}. Choose from ${bundledSuites.join(', ')}, or name a suite file.`,
  )
}

export function suiteFiles({ files, suites }: Selection): string[] {
  const missing = files.find((file) => kindOf(file) !== 'file')
  if (missing !== undefined) {
    const cure = bundledSuites.some((name) => name === missing)
      ? `For the bundled suite, use --suite ${missing}.`
      : 'Check the path.'
    throw new InputError(`${missing}: there is no such suite file. ${cure}`)
  }
  return [
    ...new Set([
      ...suites.map((name) => packagePath('dist', 'suites', `${name}.suite.js`)),
      ...files.map((file) => resolve(file)),
    ]),
  ]
}
