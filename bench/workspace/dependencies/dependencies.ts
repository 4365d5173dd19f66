import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { attempt, MEBIBYTE, namesIn } from '../../files/index.js'
import { escapeRegExp } from '../../text/index.js'
import { copyFolder } from '../copy/clone.js'
import { DEPENDENCY_FOLDERS, TOOL_CACHES } from '../ignored.js'
import { buildsIn } from './own-builds.js'
import { installedCopiesIn, type InstalledCopy, type OwnPackages } from './own-packages.js'
import type { Access } from '../sandbox/policy.js'
import { isInside } from '../paths.js'
import type { Capabilities } from '../sandbox/sandbox.js'
import { makeScratch, removeTree } from '../scratch.js'
import { interpreterBehind } from '../sandbox/toolchain.js'
import { isUntouched, scanTree, type TreeListing } from '../copy/tree.js'

/** Dependencies as one copy has them. */
export interface AttachedDependencies {
  /** What the copy's commands need in order to use them. */
  access: () => Access
  /** Takes them out of the copy. */
  detach: () => void
}

/** One installed folder, such as node_modules. It is never written to, and no trial can reach it to write. */
export class DependencyFolder {
  /** From the project's root. */
  readonly path: string
  readonly #stored: string
  readonly #installedIn: string
  /** Files and links in it that name the project by its absolute path. */
  readonly #withAbsolutePaths: string[]
  /** Copies that no trial changed, which the next trial can use. */
  readonly #spares: string[] = []
  #shared: Promise<string> | undefined
  readonly #variants = new Map<string, Promise<DependencyFolder>>()

  constructor(store: string, path: string, installedIn = store) {
    this.path = path
    this.#stored = realpathSync(join(store, path))
    this.#installedIn = installedIn
    this.#withAbsolutePaths = filesWithAbsolutePaths(this.#stored, installedIn)
  }

  /** Moves a folder out of the project where it was installed. */
  static movedTo(store: string, project: string, path: string): DependencyFolder {
    if (basename(path) === 'node_modules') makeCacheFolders(join(project, path))
    mkdirSync(dirname(join(store, path)), { recursive: true })
    renameSync(join(project, path), join(store, path))
    return new DependencyFolder(store, path, project)
  }

  /** The other versions of the project that it holds, with `place` as their absolute path. */
  copiesOf(own: OwnPackages): (InstalledCopy & { place: string })[] {
    const folder = this.#stored
    return installedCopiesIn(folder, own, basename(this.path)).map((copy) => ({
      ...copy,
      place: join(folder, copy.path),
    }))
  }

  /** The same for what a script has built from the code of the project at `root`. */
  buildsOf(root: string, files: readonly string[]): (InstalledCopy & { place: string })[] {
    return buildsIn(this.#stored, root, files).map((path) => ({ path, place: join(this.#stored, path) }))
  }

  /** The same folder without those versions. A tool that needs the package gets the copy's own code. */
  async without(copies: readonly InstalledCopy[]): Promise<DependencyFolder> {
    if (copies.length === 0) return this
    const key = JSON.stringify(copies)
    const variant = this.#variants.get(key) ?? this.#makeVariant(copies)
    this.#variants.set(key, variant)
    return variant
  }

  async #makeVariant(copies: readonly InstalledCopy[]): Promise<DependencyFolder> {
    const store = makeScratch('dependencies')
    const folder = join(store, this.path)
    mkdirSync(dirname(folder), { recursive: true })
    await copyFolder(this.#stored, folder)
    // Inner ones first, so that no path leads through a new link.
    for (const { path, source } of copies.toSorted((a, b) => b.path.length - a.path.length)) {
      const place = join(folder, path)
      removeTree(place)
      if (source !== undefined) symlinkSync(relative(dirname(place), join(store, source)), place)
    }
    if (basename(folder) === 'node_modules') makeCacheFolders(folder)
    return new DependencyFolder(store, this.path, this.#installedIn)
  }

  /** Mounts the folder read-only in the copy at `root`. Without mounts, or if paths in it must change, it is copied. */
  async attachTo(root: string, { mounts }: Pick<Capabilities, 'mounts'>): Promise<AttachedDependencies> {
    const at = join(root, this.path)
    if (mounts && this.#withAbsolutePaths.length === 0) {
      const shared = await (this.#shared ??= this.#makeMountable())
      mkdirSync(at, { recursive: true })
      return { access: () => this.#access(shared, at), detach: () => {} }
    }
    mkdirSync(dirname(at), { recursive: true })
    const spare = this.#spares.pop()
    if (spare === undefined) await copyFolder(this.#stored, at)
    else renameSync(spare, at)
    for (const path of this.#withAbsolutePaths) this.#rewritePaths(path, root)
    if (basename(at) === 'node_modules') makeCacheFolders(at)
    const attached = scanInstalled(at)
    await nextClockTick()
    return { access: () => this.#access(at, at), detach: () => this.#keepIfUntouched(at, attached) }
  }

  /** A user's own node_modules lacks the mount points for caches, and we must not write there. */
  async #makeMountable(): Promise<string> {
    const ready =
      basename(this.path) !== 'node_modules' || TOOL_CACHES.every((name) => existsSync(join(this.#stored, name)))
    if (ready) return this.#stored
    const shared = join(makeScratch('shared'), 'folder')
    await copyFolder(this.#stored, shared)
    makeCacheFolders(shared)
    return shared
  }

  #access(path: string, at: string): Access {
    // A trial may have put a link in the way, and a mount would follow it.
    if (!isRealFolder(at)) return {}
    const caches = TOOL_CACHES.filter((name) => isRealFolder(join(path, name))).map((name) => join(at, name))
    return { readOnly: [{ path, at }, ...interpreterBehind(this.#stored)], temporary: caches }
  }

  /** Points an editable install or a script at the copy. Otherwise the tests would run the original project's code. */
  #rewritePaths(path: string, root: string): void {
    const [from, to] = [join(this.#stored, path), join(root, this.path, path)]
    const stats = lstatSync(from)
    const moved = (text: string): string => text.replace(mentionOf(this.#installedIn), () => root)
    rmSync(to, { force: true })
    if (stats.isSymbolicLink()) symlinkSync(moved(readlinkSync(from)), to)
    else writeFileSync(to, moved(readFileSync(from, 'utf8')), { mode: stats.mode })
  }

  #keepIfUntouched(at: string, before: TreeListing): void {
    if (!isRealFolder(at)) return
    const now = scanInstalled(at)
    const same =
      now.size === before.size &&
      [...now].every(([path, entry]) =>
        entry.kind === 'folder' ? before.get(path)?.kind === 'folder' : isUntouched(before.get(path), entry),
      )
    if (!same) return
    for (const name of TOOL_CACHES) removeTree(join(at, name))
    const spare = join(makeScratch('spare'), 'folder')
    renameSync(at, spare)
    this.#spares.push(spare)
  }
}

const known = new Map<string, DependencyFolder>()

/** What a user's project has installed. Every template gets the same objects, so that they share spare copies. */
export function dependenciesIn(project: string): DependencyFolder[] {
  return findDependencyFolders(project).map((path) => {
    const folder = known.get(join(project, path)) ?? new DependencyFolder(project, path)
    known.set(join(project, path), folder)
    return folder
  })
}

/** The dependency folders of a project, by their paths from its root. */
export function findDependencyFolders(root: string): string[] {
  const found: string[] = []
  scanTree(root, (path, isFolder) => {
    const name = basename(path)
    const installed =
      (isFolder || DEPENDENCY_FOLDERS.includes(name)) &&
      existsSync(join(root, path, name === 'node_modules' ? '' : 'pyvenv.cfg'))
    if (installed) found.push(path)
    return installed || !isFolder || name.startsWith('.')
  })
  return found.toSorted()
}

/** Gives a node_modules of our own the mount points that let it be shared read-only. They are emptied, since they hold compiled code of the project. */
export function makeCacheFolders(nodeModules: string): void {
  for (const folder of TOOL_CACHES.map((name) => join(nodeModules, name))) {
    attempt(() => removeTree(folder))
    attempt(() => mkdirSync(folder))
  }
}

function isRealFolder(path: string): boolean {
  return attempt(() => realpathSync.native(path) === path && lstatSync(path).isDirectory()) ?? false
}

function scanInstalled(folder: string): TreeListing {
  return scanTree(folder, (path) => TOOL_CACHES.includes(path))
}

/** Change times come from a coarse clock. After this, any write gives a later one. */
function nextClockTick(): Promise<void> {
  return new Promise((done) => setTimeout(done, 12))
}

function mentionOf(root: string): RegExp {
  return new RegExp(`${escapeRegExp(root)}(?![\\w.-])`, 'g')
}

/** Looks where installers write absolute paths: scripts, editable installs and links to workspace packages. */
function filesWithAbsolutePaths(folder: string, root: string): string[] {
  const list = (path: string): string[] => namesIn(join(folder, path)).map((name) => join(path, name))
  const candidates =
    basename(folder) === 'node_modules'
      ? [...list('.bin'), ...list('').flatMap((name) => (name.startsWith('@') ? list(name) : [name]))]
      : [...list('bin'), ...list('lib').flatMap((python) => list(join(python, 'site-packages')))]
  return candidates.filter((path) => {
    const place = join(folder, path)
    const stats = lstatSync(place)
    if (stats.isSymbolicLink()) return isInside(root, readlinkSync(place))
    if (!stats.isFile() || stats.size > MEBIBYTE || !/^\.?bin\/|\.(?:pth|egg-link)$|editable/.test(path)) return false
    const text = readFileSync(place, 'utf8')
    return !text.includes('\0') && mentionOf(root).test(text)
  })
}
