import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { InputError } from '../../files/index.js'
import { isInside } from '../../workspace/index.js'
import { wordsOf, type Check, type Profile } from '../profile.js'
import { captureListed } from '../source/capture.js'
import { listFolder } from '../source/listing.js'
import type { Snapshot } from '../source/snapshot.js'

const RESOURCE_PLACEHOLDER = /\{resource:([^}]+)\}/g

const ABSOLUTE_SCRIPT = /^\/.+\.(?:py|[cm]?[jt]s|sh)$/

export interface Resource {
  path: string
  /** Its last path segment, with which each path in the snapshot starts. */
  name: string
  snapshot: Snapshot
}

/** The words of a command, split as a shell roughly would. */
export function tokensOf(check: Check): string[] {
  return check.argv ?? (check.command ?? '').split(/[\s'"=;&|<>()]+/)
}

/** An independent check comes from outside the trees, so the candidate has no tests of its own to put in its place. */
export function isIndependent(check: Check): boolean {
  return wordsOf(check).some((word) => word.includes('{resource:'))
}

/** The declared resources, and scripts outside the trees that a check names by their absolute paths. */
export function resourcePaths(profile: Profile, roots: readonly string[]): string[] {
  const overlaps = (path: string): boolean =>
    roots.some((root) => isInside(root, realpathSync(path)) || isInside(realpathSync(path), root))
  for (const path of profile.evaluator_resources) {
    if (!existsSync(path)) throw new InputError(`${path}: this evaluator resource does not exist. Check the path.`)
    if (overlaps(path)) {
      throw new InputError(`${path}: an evaluator resource must lie outside both trees, out of a candidate's reach.`)
    }
  }
  const names = profile.evaluator_resources.map((path) => basename(path))
  for (const check of profile.checks) {
    const used = wordsOf(check).flatMap((word) => [...word.matchAll(RESOURCE_PLACEHOLDER)])
    const unknown = used.find(([, name = '']) => !names.includes(name))
    if (unknown) throw new InputError(`Check ${check.id} uses ${unknown[0]}. Add it to evaluator_resources.`)
  }
  const named = profile.checks.flatMap(tokensOf).filter((token) => ABSOLUTE_SCRIPT.test(token) && existsSync(token))
  return [...new Set([...profile.evaluator_resources, ...named.filter((path) => !overlaps(path))])]
}

export async function captureResource(path: string): Promise<Resource> {
  if (!existsSync(path)) throw new InputError(`${path}: this evaluator resource no longer exists.`)
  const real = realpathSync(path)
  const [root, name] = [dirname(real), basename(real)]
  const list = async (): Promise<string[]> => (statSync(real).isDirectory() ? listFolder(root, name) : [name])
  return { path, name, snapshot: await captureListed(root, list, { classify: () => 'support' }) }
}
