import { resolve } from 'node:path'
import type { ConfiguredFlags } from '../config/index.js'
import { InputError, kindOf, packagePath } from '../files/index.js'
import { instruments } from '../instruments.js'

export const suiteNames = instruments.map(({ name }) => name)

/** Suite files, as paths from the current folder, and bundled suites, by name: the same on any machine. */
export interface Selection {
  files: string[]
  suites: string[]
}

/** The suites that these flags select by themselves, as `--pool` selects the edits suite. */
function impliedSuites(flags: Record<string, unknown>): string[] {
  return instruments
    .filter(({ suite: { ownFlags = {}, alsoSelectedBy = [] } }) =>
      [...Object.keys(ownFlags), ...alsoSelectedBy].some((key) => flags[key]),
    )
    .map(({ name }) => name)
}

/** The first of these that selects anything: what was typed, what the flags imply, the config, every bundled suite. */
export function selectSuites(typed: Selection, flags: Record<string, unknown>, config: ConfiguredFlags): Selection {
  const choices: Selection[] = [
    typed,
    { files: [], suites: impliedSuites(flags) },
    { files: config.files ?? [], suites: config.suite ?? impliedSuites(config) },
  ]
  const chosen = choices.find(({ files, suites }) => files.length + suites.length > 0)
  // Throws now for an unknown name, before a run folder is touched.
  for (const name of chosen?.suites ?? []) bundledFile(name)
  return chosen ?? { files: [], suites: [...suiteNames] }
}

function bundledFile(name: string): string {
  const suite = instruments.find((instrument) => instrument.name === name)?.suite
  if (suite) return packagePath('dist', 'suites', suite.file)
  throw new InputError(
    `There is no bundled suite named ${name}. Choose from ${suiteNames.join(', ')}, or name a suite file.`,
  )
}

export function suiteFiles({ files, suites }: Selection): string[] {
  const missing = files.find((file) => kindOf(file) !== 'file')
  if (missing !== undefined) throw new InputError(`${missing}: ${whyNoSuite(missing)}`)
  return [...new Set([...suites.map(bundledFile), ...files.map((file) => resolve(file))])]
}

function whyNoSuite(path: string): string {
  if (suiteNames.includes(path)) return `there is no such suite file. For the bundled suite, use --suite ${path}.`
  return kindOf(path) === 'folder'
    ? `this is a folder. Name the suite files in it, or for coding tasks use --tasks ${path}.`
    : 'there is no such suite file. Check the path.'
}

/** A warning for each flag that only an unselected bundled suite reads. A suite file may read any flag. */
export function unreadFlags({ files, suites }: Selection, flags: Record<string, unknown>): string[] {
  const unselected = files.length > 0 ? [] : instruments.filter(({ name }) => !suites.includes(name))
  return unselected.flatMap(({ name, suite: { ownFlags = {} } }) =>
    Object.entries(ownFlags)
      .filter(([key]) => flags[key])
      .map(([, flag]) => `${flag} does nothing here: it belongs to the ${name} suite, which is not selected.`),
  )
}
