import { readFileSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { kindOf } from '../../files/index.js'
import { fingerprint, sha256 } from '../../text/index.js'
import { digestOf, ignoreMatcher, scanTree } from '../../workspace/index.js'
import { ignoredFor, projectOf, sourceOf, type FixtureSettings } from './fixture.js'
import type { IntentTask } from './format.js'
import { answersIn } from './left-out.js'
import { helpersOf, serviceFilesOf, solutionsOf } from './private-paths.js'

/** Returns what identifies a task on any machine: its words, and the bytes of its fixture, helpers and solutions.
 * `images` holds the identity of each task's image, by the task's id. */
export function contentReader(
  settings: FixtureSettings,
  images: ReadonlyMap<string, string | undefined> = new Map(),
): (task: IntentTask) => unknown {
  const digests = new Map<string, string>()
  const digest = (path: string, ignored: readonly string[], omit: readonly string[] = []): string => {
    const key = JSON.stringify([path, ignored, omit])
    const known =
      digests.get(key) ?? (kindOf(path) === 'folder' ? digestFolder(path, ignored, omit) : sha256(readFileSync(path)))
    digests.set(key, known)
    return known
  }
  const answers = new Map<string, string[]>()
  const answersOf = (folder: string, include: readonly string[]): string[] => {
    const key = JSON.stringify([folder, include])
    const found = answers.get(key) ?? answersIn(folder, include).map((path) => join(folder, path))
    answers.set(key, found)
    return found
  }
  return (task) => {
    const { id, messy_request, install, install_at, include, oracle, bench, image, services } = task
    const source = sourceOf(task, settings)
    const ignored = ignoredFor(task, settings)
    const files = [...helpersOf(task), ...solutionsOf(task), ...serviceFilesOf(task)].map((path) => [
      relative(bench, path),
      digest(path, ignored),
    ])
    const fixture =
      'folder' in source
        ? digest(source.folder, ignored, [...(source.omit ?? []), ...answersOf(source.folder, include)])
        : 'commit' in source && source.commit
    const included = include.length > 0 && { include }
    const environment = {
      ...(task.timeout && { timeout: task.timeout }),
      ...(services?.length && { services }),
      ...(image && { image: [image, images.get(id) ?? null] }),
    }
    return {
      id,
      messy_request,
      install,
      install_at,
      ...included,
      ...environment,
      oracle,
      fixture,
      files: Object.fromEntries(files),
    }
  }
}

function digestFolder(folder: string, ignored: readonly string[], omit: readonly string[]): string {
  const isIgnored = ignoreMatcher(ignored)
  const tree = scanTree(
    folder,
    (path, isFolder) =>
      ['.git', '.env'].includes(basename(path)) || isIgnored(path, isFolder) || omit.includes(join(folder, path)),
  )
  const leaves = [...tree].filter(([, { kind }]) => kind !== 'folder')
  return fingerprint(Object.fromEntries(leaves.map(([path, entry]) => [path, digestOf(join(folder, path), entry)])))
}

/** Names what a task shares with others: its group, or else its fixture. */
export function fixtureNameOf({ origin, group, id }: IntentTask): string {
  // Tasks whose files come from an image share no more than a base system, for all that is known.
  return group ?? basename(projectOf({ origin }) ?? id)
}
