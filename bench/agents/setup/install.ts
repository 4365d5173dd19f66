import { realpathSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { decodeText, namesIn, withLineFeeds } from '../../files/index.js'
import { PathEscape, resolveInside } from '../../workspace/index.js'
import type { ArmFile } from './folder.js'
import { withoutServers } from './servers.js'
import type { Places, Setup } from './setup.js'
import { isSameSkill, isUnder, SKILL_FILE, skillHead } from './skills.js'

/** An arm, as far as its files go. Only a preset has `places`. */
export interface Placed {
  setup: Setup
  places: Places | undefined
}

/** A fresh copy of a fixture. */
export interface Repository {
  root: string
  files: readonly string[]
  /** The text of a plain file. */
  read: (path: string) => string | undefined
}

type Entry = [path: string, file: ArmFile | null]

/**
 * The files to write in an arm's copy, and with null those to take away. Every arm loses the repository's own version
 * of what any arm tests, and then gets its own. So arms differ in nothing else.
 */
export async function armFilesFor(
  arm: Placed,
  others: readonly Placed[],
  repository: Repository,
): Promise<Map<string, ArmFile | null>> {
  const all = [arm, ...others]
  const files = new Map([
    ...others.flatMap(({ setup }) => committedOverlay(setup, repository)),
    ...instructionEntries(arm, all, repository),
    ...skillEntries(arm, all, repository),
    ...(await serverEntries(arm, all, repository)),
  ])
  for (const [path, file] of arm.setup.files) files.set(join(realPath(repository, dirname(path)), basename(path)), file)
  return files
}

export function instructionFileOf({ setup, places }: Placed): string | undefined {
  return places?.instructions[0] ?? setup.instructions?.name
}

/** When the repository already holds all of an arm's `files=`, the others would be no controls. */
function committedOverlay({ files }: Setup, { read }: Repository): Entry[] {
  const isCommitted = [...files].every(([path, { bytes }]) => read(path) === decodeText(bytes))
  return isCommitted ? [...files.keys()].map((path) => [path, null]) : []
}

function instructionEntries(arm: Placed, all: readonly Placed[], { files, read }: Repository): Entry[] {
  const tested = all.filter(({ setup }) => setup.instructions)
  if (tested.length === 0) return []
  const own = arm.setup.instructions?.text
  const emptied = [arm, ...tested].map(instructionFileOf)
  const holdsTested = (path: string): boolean =>
    tested.some(
      ({ setup: { instructions } }) =>
        basename(path) === instructions?.name && withLineFeeds(read(path) ?? '') === instructions.text,
    )
  const isLoaded = (path: string): boolean => arm.places?.instructions.some((place) => isUnder(place, path)) === true
  const withheld = files
    .filter((path) => emptied.includes(path) || isLoaded(path) || holdsTested(path))
    // A CLAUDE.md may be no more than `@AGENTS.md`.
    .filter((path) => !own?.includes(path))
    .map((path): Entry => [path, emptied.includes(path) ? { bytes: Buffer.alloc(0) } : null])
  const name = instructionFileOf(arm)
  return own === undefined || name === undefined ? withheld : [...withheld, [name, { bytes: Buffer.from(own) }]]
}

function skillEntries({ setup, places }: Placed, all: readonly Placed[], repository: Repository): Entry[] {
  const tested = all.flatMap((each) => each.setup.skills)
  if (!places?.skills || tested.length === 0) return []
  const { root, files, read } = repository
  const searched = places.skills
    .flatMap((folder) => namesIn(join(root, folder)).map((name) => join(folder, name)))
    .map((path) => realPath(repository, path))
  const namesakes = files
    .filter((path) => basename(path) === SKILL_FILE && searched.some((folder) => isUnder(folder, path)))
    .filter((path) => tested.some((skill) => isSameSkill(skill, skillHead(basename(dirname(path)), read(path) ?? ''))))
    .map((path) => dirname(path))
  const [target] = places.skills
  return [
    ...files.filter((path) => namesakes.some((folder) => isUnder(folder, path))).map((path): Entry => [path, null]),
    ...setup.skills.flatMap((skill) => {
      const folder = realPath(repository, join(target, skill.folder))
      return [...skill.files].map(([path, file]): Entry => [join(folder, path), file])
    }),
  ]
}

/** The arm's own servers are given to its program when that starts. */
async function serverEntries({ places }: Placed, all: readonly Placed[], repository: Repository): Promise<Entry[]> {
  const names = all.flatMap(({ setup }) => Object.keys(setup.servers))
  if (!places?.mcp || names.length === 0) return []
  const entries: Entry[] = []
  for (const path of places.mcp.files) {
    const real = realPath(repository, path)
    const text = repository.read(real)
    const left = text && (await withoutServers(path, text, places.mcp.key, names))
    if (left !== text) entries.push([real, { bytes: Buffer.from(left ?? '') }])
  }
  return entries
}

/** Repositories often link one program's folder to another's. A link that leaves the copy is not followed. */
export function realPath({ root }: Pick<Repository, 'root'>, path: string): string {
  try {
    return relative(realpathSync.native(root), resolveInside(root, path))
  } catch (error) {
    if (error instanceof PathEscape) return path
    throw error
  }
}
