import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { InputError } from '../../files/index.js'
import { listSome } from '../../text/index.js'
import { git } from '../../workspace/index.js'

// Whatever the scope says, these hold history, installed packages or caches, never the project's own source.
const NEVER_SOURCE =
  /^(?:node_modules|__pycache__|\.(?:git|hg|svn|intentbench|tox|nox|hypothesis|nyc_output|(?:pytest|mypy|ruff)_cache))$/

const SUBMODULE_MODE = '160000'
const PLAIN_INDEX = ['splitIndex', 'sparseCheckout', 'fsmonitor'].flatMap((name) => ['-c', `core.${name}=false`])

export function isVirtualEnvironment(folder: string): boolean {
  return existsSync(join(folder, 'pyvenv.cfg')) || existsSync(join(folder, 'conda-meta'))
}

/** Every file and link under `root`. Git's ignore rules play no part. */
export function listFolder(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (NEVER_SOURCE.test(entry.name) || (!entry.isFile() && isVirtualEnvironment(join(root, path)))) return []
    return entry.isDirectory() ? listFolder(root, path) : [path]
  })
}

/** Tracked files, and new ones that git does not ignore: what a commit of everything would hold. */
export async function listWorkTree(root: string): Promise<string[]> {
  const tracked = (await gitList(root, ['ls-files', '-z', '-t', '--stage'])).map((line) => ({
    sparse: line.startsWith('S'),
    submodule: line.startsWith(SUBMODULE_MODE, 2),
    path: line.slice(line.indexOf('\t') + 1),
  }))
  const absent = tracked.filter(({ sparse, path }) => sparse && !existsSync(join(root, path))).map(({ path }) => path)
  if (absent.length > 0) {
    throw new InputError(
      `${root}: this checkout is sparse, so ${listSome(absent)} would count as deleted. Name a commit with --candidate.`,
    )
  }
  const untracked = await gitList(root, ['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules'])
  const paths = [
    ...tracked.filter(({ submodule }) => !submodule).map(({ path }) => path),
    // Git lists another repository inside this one as a folder.
    ...untracked.flatMap((path) => (path.endsWith('/') ? listFolder(root, path) : path)),
  ]
  return [...new Set(paths)].filter(mayBeSource(root))
}

/** Writes a commit's files into `folder` as a checkout would, with the same line endings and filters. */
export async function checkOut(repo: string, commit: string, folder: string): Promise<void> {
  mkdirSync(folder)
  const options = { cwd: repo, env: { GIT_INDEX_FILE: `${folder}.index`, GIT_WORK_TREE: folder } }
  await git([...PLAIN_INDEX, 'read-tree', commit], options)
  await git([...PLAIN_INDEX, 'checkout-index', '--all', '--force'], options)
}

/** Read from git, since a disk that ignores case would hide a collision. */
export async function listCommit(repo: string, commit: string, checkedOut: string): Promise<string[]> {
  return (await gitList(repo, ['ls-tree', '-r', '-z', '--full-tree', commit]))
    .filter((line) => !line.startsWith(SUBMODULE_MODE))
    .map((line) => line.slice(line.indexOf('\t') + 1))
    .filter(mayBeSource(checkedOut))
}

/** What tests may need although no commit holds it: submodules, and what an installation wrote among the source. */
export async function listInstalled(repo: string): Promise<string[]> {
  const submodules = (await gitList(repo, ['ls-files', '-z', '--stage']))
    .filter((line) => line.startsWith(SUBMODULE_MODE))
    .map((line) => line.slice(line.indexOf('\t') + 1))
  const ignored = await gitList(repo, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
  const installed = ignored
    .map((path) => path.replace(/\/$/, ''))
    .filter((path) => /^(?:_*version_*\.py|.+\.(?:egg-info|so|dylib|node))$/.test(basename(path)))
  const environments = readdirSync(repo).filter((name) => isVirtualEnvironment(join(repo, name)))
  return [...submodules, ...installed, ...environments]
}

async function gitList(cwd: string, args: string[]): Promise<string[]> {
  return (await git(args, { cwd })).split('\0').filter(Boolean)
}

function mayBeSource(root: string): (path: string) => boolean {
  const known = new Map([['.', true]])
  const check = (path: string): boolean => {
    const answer =
      known.get(path) ??
      (check(dirname(path)) && !NEVER_SOURCE.test(basename(path)) && !isVirtualEnvironment(join(root, path)))
    known.set(path, answer)
    return answer
  }
  return check
}
