import { resolve } from 'node:path'
import type { Config } from '../config/index.js'
import { InputError, kindOf, packagePath } from '../files/index.js'

export const bundledSuites = ['intent', 'edits', 'audit', 'specs', 'simplify'] as const

/** Suite files, as paths from the current folder, and bundled suites, by name: the same on any machine. */
export interface Selection {
  files: string[]
  suites: string[]
}

/** Flags that mean nothing outside one suite. */
const OWN_FLAGS = {
  intent: ['pilot', 'tasks', 'tag', 'arm'],
  edits: ['models', 'pool', 'draw'],
  specs: ['engine', 'spec', 'learning'],
}

/** These choose a suite when nothing else is chosen. `--agent` is stored as `arm`. */
const IMPLIED_BY = { ...OWN_FLAGS, intent: [...OWN_FLAGS.intent, 'full', 'task'] }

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
  if (missing !== undefined) throw new InputError(`${missing}: ${whyNoSuite(missing)}`)
  return [
    ...new Set([
      ...suites.map((name) => packagePath('dist', 'suites', `${name}.suite.js`)),
      ...files.map((file) => resolve(file)),
    ]),
  ]
}

function whyNoSuite(path: string): string {
  if (bundledSuites.some((name) => name === path))
    return `there is no such suite file. For the bundled suite, use --suite ${path}.`
  return kindOf(path) === 'folder'
    ? `this is a folder. Name the suite files in it, or for coding tasks use --tasks ${path}.`
    : 'there is no such suite file. Check the path.'
}

/** Flags that only a bundled suite reads, when it is not among those chosen. A suite file may read any. */
export function unreadFlags({ files, suites }: Selection, flags: Record<string, unknown>): string[] {
  return Object.entries(files.length > 0 ? {} : OWN_FLAGS).flatMap(([suite, keys]) =>
    keys
      .filter((key) => flags[key] && !suites.includes(suite))
      .map(
        (key) =>
          `${key === 'arm' ? '--arm or --agent' : `--${key}`} does nothing here: it belongs to the ${suite} suite, which is not selected.`,
      ),
  )
}
