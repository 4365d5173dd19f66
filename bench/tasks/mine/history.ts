import { realpathSync } from 'node:fs'
import { basename } from 'node:path'
import { simpleGit } from 'simple-git'
import {
  isManifest,
  languageFor,
  LARGEST_SCANNED_FILE,
  packageScriptsIn,
  type ProjectTree,
} from '../../project/index.js'
import { memoize } from '../../text/index.js'
import { git, gitBytes, inspectCommit, lineEndingsAt, pickEnvironment } from '../../workspace/index.js'
import { runnerFiles } from '../runner-files.js'
import type { FileSet } from './draft.js'

export interface Commit {
  id: string
  parents: string[]
  message: string
  date: string
}

export interface ChangedFile {
  path: string
  /** Blob ids; undefined on a side where this is no plain file. */
  before: string | undefined
  after: string | undefined
}

interface StoredFile {
  path: string
  /** Of its blob. */
  id: string
  size: number
  executable: boolean
}

/** A commit, its parent and HEAD are asked for again and again. */
const MOST_LISTINGS = 8

/** A user's clone, or a folder within one. It is only read. */
export class Repository {
  readonly root: string
  readonly name: string
  readonly head: string
  readonly shallow: boolean
  /** By blob id. Neighbouring commits share nearly all of them. */
  readonly #sources = new Map<string, Buffer>()
  readonly #filesOf = memoize((commit) => this.#list(commit), MOST_LISTINGS)

  private constructor(root: string, head: string, shallow: boolean) {
    this.root = root
    this.name = basename(root).replace(/\.git$/, '')
    this.head = head
    this.shallow = shallow
  }

  static async open(path: string): Promise<Repository> {
    const { commit, shallow } = await inspectCommit(path, 'HEAD')
    return new Repository(realpathSync(path), commit, shallow)
  }

  /** Newest first, and never a commit before its children. */
  async commits(most: number, range: string = this.head): Promise<Commit[]> {
    const format = { id: '%H', parents: '%P', date: '%cI', message: '%B' }
    // `open` has shown that the user's settings trust this clone.
    const config = ['safe.directory=*']
    const { all } = await simpleGit({
      baseDir: this.root,
      config,
      allowConfig: ['safe.directory'],
      allowEnvironment: ['HOME', 'PATH'],
    })
      .env(pickEnvironment(['HOME', 'PATH']))
      .log({
        format,
        maxCount: Math.min(most, 2 ** 31 - 1),
        [range]: null,
        '--date-order': null,
        '--no-show-signature': null,
        '--no-color': null,
        '--encoding': 'UTF-8',
      })
    return all.map((commit) => ({ ...commit, parents: commit.parents.split(' ').filter(Boolean) }))
  }

  async changedFiles(from: string, to: string): Promise<ChangedFile[]> {
    const listing = (await this.#diff(from, to, '-z')).toString('utf8')
    return [...listing.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(
      ([, oldMode = '', newMode = '', before, after, path = '']) => ({
        path,
        before: oldMode.startsWith('100') ? before : undefined,
        after: newMode.startsWith('100') ? after : undefined,
      }),
    )
  }

  /** Those of these paths that are plain files in a commit, as a checkout of it has them. */
  async checkOut(commit: string, paths: readonly string[]): Promise<FileSet> {
    const wanted = new Set(paths)
    const files = (await this.#filesOf(commit)).filter(({ path }) => wanted.has(path))
    const converted = await lineEndingsAt(
      this.root,
      commit,
      files.map(({ path }) => path),
    )
    const contents: FileSet = new Map()
    for (const { path, id, executable } of files)
      contents.set(path, { bytes: converted(path, await this.blob(id)), executable })
    return contents
  }

  /** A commit's files. Only source and manifests can be read from it. */
  async tree(commit: string): Promise<ProjectTree> {
    const files = await this.#filesOf(commit)
    const readable = files.filter(
      ({ path, size }) => size <= LARGEST_SCANNED_FILE && (languageFor(path) || isManifest(path)),
    )
    await this.#load(readable)
    const contents = new Map(readable.map(({ path, id }) => [path, this.#sources.get(id)]))
    return { paths: files.map(({ path }) => path), read: (path) => contents.get(path)?.toString() ?? '' }
  }

  /** The scripts of a commit's package.json; none if it has no usable one. */
  async packageScripts(commit: string): Promise<Record<string, string>> {
    return packageScriptsIn(await this.#read(commit, 'package.json'))
  }

  /** The paths through which a command runs the tests at HEAD. */
  runnerFiles(command: string): Promise<string[]> {
    return runnerFiles([command], async (path) => String(await this.#read(this.head, path)))
  }

  patch(from: string, to: string): Promise<Buffer> {
    return this.#diff(from, to, '--patch', '--binary', '--ignore-submodules')
  }

  async blob(id: string): Promise<Buffer> {
    return this.#sources.get(id) ?? gitBytes(['cat-file', 'blob', id], { cwd: this.root })
  }

  /** Empty where the commit has no such file. */
  async #read(commit: string, wanted: string): Promise<Buffer> {
    const files = (await this.#filesOf(commit)).filter(({ path }) => path === wanted)
    await this.#load(files)
    return files[0] ? this.blob(files[0].id) : Buffer.of()
  }

  async #list(commit: string): Promise<StoredFile[]> {
    const listing = await git(['ls-tree', '-rlz', commit], { cwd: this.root })
    return [...listing.matchAll(/(100\d+) blob (\w+) +(\d+)\t([^\0]+)\0/g)].map(
      ([, mode, id = '', size, path = '']) => ({ path, id, size: Number(size), executable: mode === '100755' }),
    )
  }

  async #load(files: readonly StoredFile[]): Promise<void> {
    const unread = files.filter(({ id }) => !this.#sources.has(id))
    if (unread.length === 0) return
    const stdin = unread.map(({ id }) => `${id}\n`).join('')
    const batch = await gitBytes(['cat-file', '--batch'], { cwd: this.root, stdin })
    // Each blob comes as a header line, its bytes and a line feed.
    let start = 0
    for (const { id, size } of unread) {
      start = batch.indexOf('\n', start) + 1
      this.#sources.set(id, batch.subarray(start, start + size))
      start += size + 1
    }
  }

  #diff(from: string, to: string, ...flags: string[]): Promise<Buffer> {
    return gitBytes(['diff-tree', '-r', '--no-renames', '--relative', ...flags, from, to], { cwd: this.root })
  }
}
