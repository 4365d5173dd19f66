import { chmodSync, cpSync, existsSync, lstatSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import { stringify } from 'yaml'
import { attempt, InputError, kindOf, MEBIBYTE, parseValue, readText, writeWhole } from '../../../files/index.js'
import { compareText, fileNameFor, groupBy, shellQuote } from '../../../text/index.js'
import {
  ALL_HOSTS,
  copyEntries,
  DEFAULT_IGNORED,
  ignoreMatcher,
  isInside,
  makeScratch,
  patternMatcher,
  removeTree,
  scanTree,
} from '../../../workspace/index.js'
import { taskFileSchema, type TaskFile } from '../../format/format.js'
import { templateIn } from '../../measure/verifier/variables.js'
import { taskPath } from '../../mine/draft.js'
import { writeOwnFolder } from '../../own-folder.js'
import { importEntries, type Imported, type ImportOptions } from '../imported.js'
import { readConfig, type HarborConfig } from './config.js'
import { lacksOf } from './needs.js'
import { placesOf, REFERENCE_SCRIPT, taskFileOf } from './task-file.js'

const CONFIG = 'task.toml'

/** The folders of the Harbor tasks at a path: one task, its `task.toml`, or a folder with tasks anywhere beneath it. */
export function harborTasksAt(path: string): string[] {
  if (kindOf(path) !== 'folder') return basename(path) === CONFIG ? [resolve(dirname(path))] : []
  if (existsSync(join(path, CONFIG))) return [resolve(path)]
  const options = { cwd: path, deep: 8, ignore: ['**/node_modules/**'], followSymbolicLinks: false }
  const folders = new Set(globSync(`**/${CONFIG}`, options).map((file) => resolve(path, dirname(file))))
  // A task's own files may hold other tasks.
  const isNested = (folder: string): boolean =>
    folder !== dirname(folder) && (folders.has(dirname(folder)) || isNested(dirname(folder)))
  return [...folders].filter((folder) => !isNested(folder)).toSorted(compareText)
}

/** A task's id is its folder's name. Where several have the same, it is their path. */
export function importHarbor(source: string, options: ImportOptions): Promise<Imported> {
  const folders = harborTasksAt(source)
  const byName = groupBy(folders, (folder) => basename(folder))
  const entries = folders.map((folder) => {
    const isUnique = byName.get(basename(folder))?.length === 1
    const id = fileNameFor(isUnique ? basename(folder) : relative(source, folder).replaceAll('/', '--'))
    return { id, write: () => writeHarborTask(id, realpathSync(folder), options.out) }
  })
  return importEntries(entries, options)
}

/** Returns its notes. The task file comes last, so a kill leaves no half task. */
function writeHarborTask(id: string, folder: string, out: string): string[] {
  for (const name of [CONFIG, 'instruction.md', 'environment', 'environment/Dockerfile'])
    requireInside(folder, join(folder, name))
  const config = readConfig(join(folder, CONFIG))
  const lacks = lacksOf(folder, config)
  if (lacks.length > 0) throw new InputError(`It needs ${lacks.join(' and ')}, which intentbench does not have.`)
  const instruction = readText(join(folder, 'instruction.md'), { what: 'instruction', maxBytes: MEBIBYTE })
  const staged = makeScratch('harbor')
  try {
    stage(folder, staged, config)
    const has = (path: string): boolean => existsSync(join(staged, path))
    const task = taskFileOf({ id, config, instruction, has, builtFrom: ignoredByDefaultIn(staged) })
    parseValue(task, taskFileSchema, join(folder, CONFIG))
    for (const [name, place] of Object.entries(placesOf(id)))
      if (has(name)) writeOwnFolder(join(staged, name), join(out, place))
    writeWhole(taskPath(out, id), stringify(task, { lineWidth: 0, aliasDuplicateObjects: false }))
    return notesOn(config, task, has)
  } finally {
    removeTree(staged)
  }
}

/** A stranger's task must not bring in this machine's files. A build keeps its own links as links. */
function requireInside(folder: string, path: string): true {
  if (!attempt(() => lstatSync(path))?.isSymbolicLink()) return true
  const target = attempt(() => realpathSync(path)) ?? '/'
  if (isInside(folder, target) && !isInside(target, realpathSync(dirname(path)))) return true
  throw new InputError(`Its link ${relative(folder, path)} leads out of the task, or nowhere. Put a copy in its place.`)
}

function stage(folder: string, staged: string, { solution }: HarborConfig): void {
  const environment = join(folder, 'environment')
  if (kindOf(environment) === 'folder' && readdirSync(environment).length > 0)
    copyEntries(environment, join(staged, 'environment'), scanTree(environment))
  for (const name of ['tests', 'solution'].filter((each) => kindOf(join(folder, each)) === 'folder')) {
    const [fromTop, fromHere] = [folder, join(folder, name)].map(harborIgnoreOf)
    const isWanted = (path: string): boolean =>
      ![fromTop, fromHere].some((isIgnored) => isIgnored?.(path)) && requireInside(folder, path)
    cpSync(join(folder, name), join(staged, name), { recursive: true, dereference: true, filter: isWanted })
  }
  if (!existsSync(join(staged, 'solution/solve.sh'))) return
  chmodSync(join(staged, 'solution/solve.sh'), 0o755)
  const settings = Object.entries({ DEBIAN_FRONTEND: 'noninteractive', ...solution.env }).map(([name, value]) => {
    const template = templateIn(value)
    return `${name}=${template ? `\${${template.name}-${shellQuote(template.fallback ?? '')}}` : shellQuote(value)}`
  })
  writeFileSync(
    join(staged, 'solution', REFERENCE_SCRIPT),
    `#!/bin/sh\n${settings.join(' ')} bash -c /solution/solve.sh\n`,
  )
}

function harborIgnoreOf(folder: string): (path: string) => boolean {
  const file = join(folder, '.harborignore')
  const matches = patternMatcher(kindOf(file) === 'file' ? readText(file, { what: '.harborignore' }).split('\n') : [])
  return (path) => path !== folder && matches(relative(folder, path), kindOf(path) === 'folder')
}

function ignoredByDefaultIn(staged: string): string[] {
  const entries = ['environment', 'tests'].flatMap((name) => [...scanTree(join(staged, name))])
  return DEFAULT_IGNORED.filter((pattern) => {
    const isIgnored = ignoreMatcher([pattern])
    return entries.some(([path, { kind }]) => isIgnored(path, kind === 'folder'))
  })
}

function notesOn(
  { environment, verifier }: HarborConfig,
  { oracle }: TaskFile,
  has: (path: string) => boolean,
): string[] {
  const needed = Object.values({ ...environment.env, ...verifier.env })
    .map(templateIn)
    .flatMap((template) => (template && template.fallback === undefined ? template.name : []))
  const notes = [
    oracle.allow_hosts?.includes(ALL_HOSTS) &&
      'As in Harbor, its agent can reach every host, those on this machine too.',
    needed.length > 0 && `It needs --agent-env ${[...new Set(needed)].join(',')}.`,
    environment.healthcheck !== undefined && 'Its healthcheck is not run.',
    environment.docker_image &&
      has('environment/Dockerfile') &&
      `As in Harbor, ${environment.docker_image} is pulled. To build it, put \`image.dockerfile\` in place of \`image.name\`.`,
  ]
  return notes.filter((note) => typeof note === 'string')
}
