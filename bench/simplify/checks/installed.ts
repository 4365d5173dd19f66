import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { InputError } from '../../files/index.js'
import { isInside, interpreterBehind, type RunOptions } from '../../workspace/index.js'
import type { EvaluationPlan } from '../plan/plan.js'
import { isVirtualEnvironment, listInstalled } from '../source/listing.js'

/** What the user's project has beside its source. Both sides get the same. */
export interface Installed {
  /** The project whose node_modules and virtual environments are lent. */
  root: string
  /** Further paths in it. */
  paths: string[]
}

export async function findInstalled({ baseline, candidate, profile, within }: EvaluationPlan): Promise<Installed> {
  const declared = profile.dependencies.map((path) => join(within, path))
  const isEquipped = (folder: string): boolean =>
    readdirSync(folder).some((name) => name === 'node_modules' || isVirtualEnvironment(join(folder, name))) ||
    declared.some((path) => existsSync(join(folder, path)))
  const root = isEquipped(baseline.source.root) ? baseline.source.root : candidate.source.root
  const absent = declared.find((path) => !existsSync(join(root, path)))
  if (absent !== undefined)
    throw new InputError(`${join(root, absent)}: this dependency does not exist. Check the path.`)
  const isCheckout = baseline.source.kind !== 'folder' && existsSync(join(root, '.git'))
  const found = isCheckout ? await listInstalled(root) : []
  return { root, paths: [...declared, ...found] }
}

/** Adds the further paths to a copy, unless it has its own. An environment is linked, since it is large.
 * Returns what a confined command must be able to read for those links to work. */
export function addInstalled({ root, paths }: Installed, copy: string): NonNullable<RunOptions['readOnly']> {
  const linked: string[] = []
  const add = (from: string, to: string): void => {
    if (lstatSync(to, { throwIfNoEntry: false }) || !existsSync(from)) return
    mkdirSync(dirname(to), { recursive: true })
    if (isVirtualEnvironment(from) || basename(from) === 'node_modules') {
      symlinkSync(from, to)
      linked.push(from, ...interpreterBehind(from))
    } else cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter: (path) => basename(path) !== '.git' })
  }
  for (const path of paths) add(join(root, path), join(copy, path))
  // Node also looks for packages in the folders above a project.
  const above = modulesAbove(root)
  if (above === undefined) return linked
  lendModules(above, copy)
  return [...linked, realpathSync(above), join(dirname(copy), 'node_modules')]
}

/** A git worktree may lie inside another checkout. That one's links to its own workspace packages must lead to the copy's. */
function lendModules(modules: string, copy: string): void {
  const [checkout, lent] = [realpathSync(dirname(modules)), join(dirname(copy), 'node_modules')]
  const names = readdirSync(modules).flatMap((name) =>
    name.startsWith('@') ? readdirSync(join(modules, name)).map((inner) => join(name, inner)) : name,
  )
  for (const name of names.filter((each) => existsSync(join(modules, each)))) {
    const real = realpathSync(join(modules, name))
    const own = join(copy, relative(checkout, real))
    const isWorkspace =
      isInside(checkout, real) && !relative(checkout, real).includes('node_modules') && existsSync(own)
    mkdirSync(dirname(join(lent, name)), { recursive: true })
    symlinkSync(isWorkspace ? own : real, join(lent, name))
  }
}

function modulesAbove(folder: string): string | undefined {
  const parent = dirname(folder)
  if (parent === folder) return undefined
  return existsSync(join(parent, 'node_modules')) ? join(parent, 'node_modules') : modulesAbove(parent)
}
