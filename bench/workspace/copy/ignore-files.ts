import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join, relative } from 'node:path'
import type * as Ignore from 'ignore'
import { attempt, decodeText, InputError, messageOf } from '../../files/index.js'
import { memoize } from '../../text/index.js'
import type { IsIgnored } from '../ignored.js'
import { childEnvironment } from '../process/environment.js'
import { OWN_GIT_ENV } from './history.js'

const load: (name: 'ignore') => typeof Ignore.default = createRequire(import.meta.url)

/** Matches paths as a `.gitignore` with these lines would. */
export function patternMatcher(lines: readonly string[]): IsIgnored {
  if (lines.length === 0) return () => false
  const rules = load('ignore')({ ignorecase: false, allowRelativePaths: true }).add(lines)
  return (path, isFolder) => rules.ignores(isFolder ? `${path}/` : path)
}

/** What git would ignore in `folder`, whether or not it is a repository. The user's global settings play no part. */
export function gitIgnoreOf(folder: string): IsIgnored {
  const top = repositoryOf(folder) ?? folder
  const inRepository = rulesFrom(top)
  const prefix = relative(top, folder)
  // A repository that ignores the whole folder has no say in it.
  if (prefix !== '' && inRepository(prefix, true)) return rulesFrom(folder)
  return (path, isFolder) => inRepository(join(prefix, path), isFolder)
}

function rulesFrom(top: string): IsIgnored {
  const rulesIn = memoize((folder): { lines: string[]; matches: IsIgnored } => {
    const above = folder === '.' ? undefined : rulesIn(dirname(folder))
    const own = ['.git/info/exclude', '.gitignore'].flatMap((name) => linesOf(join(top, folder, name)))
    const lines = [...(above?.lines ?? []), ...own.map((line) => fromTop(folder, line))]
    return above && own.length === 0 ? above : { lines, matches: patternMatcher(lines) }
  })
  return (path, isFolder) => rulesIn(dirname(path)).matches(path, isFolder)
}

function linesOf(file: string): string[] {
  const text = attempt(() => decodeText(readFileSync(file))) ?? ''
  return text.split(/[\r\n]/).filter((line) => line.trim() !== '' && !line.startsWith('#'))
}

/** In the folder `web`, the line `/dist` means `/web/dist`, and `*.log` means any such file beneath `/web`. */
function fromTop(folder: string, line: string): string {
  if (folder === '.') return line
  const sign = line.startsWith('!') ? '!' : ''
  const pattern = line.slice(sign.length)
  const place = /\/./.test(pattern.trimEnd()) ? pattern.replace(/^\//, '') : `**/${pattern}`
  return `${sign}/${folder.replace(/[\\*?[\]]/g, '\\$&')}/${place}`
}

/** The top of the clone that holds this folder. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder))
}

/** Whether git tracks this absolute path, or anything beneath it. */
export function trackedPaths(): (path: string) => boolean {
  const tracked = memoize(trackedIn)
  return (path) => {
    const top = repositoryOf(dirname(path))
    return top !== undefined && basename(path) !== '.git' && tracked(top).has(relative(top, path))
  }
}

function trackedIn(cwd: string): Set<string> {
  const tracked = new Set<string>()
  for (const file of listIndex(cwd).split('\0'))
    for (let path = file; path !== '.' && !tracked.has(path); path = dirname(path)) tracked.add(path)
  return tracked
}

function listIndex(cwd: string): string {
  // The clone may belong to another user, as in a container. Listing its index runs nothing of theirs.
  const args = ['--git-dir=.git', '-c', 'core.fsmonitor=false', 'ls-files', '-z']
  try {
    const env = childEnvironment(OWN_GIT_ENV)
    return execFileSync('git', args, { cwd, env, encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe' })
  } catch (cause) {
    if (messageOf(cause).includes('not a git repository')) return ''
    throw new InputError(`${cwd}: git cannot say which files it tracks. ${messageOf(cause)}`, { cause })
  }
}
