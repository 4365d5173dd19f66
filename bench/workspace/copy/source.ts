import { chmodSync, lstatSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt, InputError, MEBIBYTE, readBytes, realFolder } from '../../files/index.js'
import { secretRedactor } from '../../text/index.js'
import { copyEntries } from './clone.js'
import { git, inspectCommit } from '../git.js'
import { OWN_GIT_ENV, startHistory } from './history.js'
import type { IsIgnored } from '../ignored.js'
import { convertLineEndings } from './line-endings.js'
import { leavesOf, scanTree } from './tree.js'
import { inGitQuotes } from '../git-path.js'

export type TemplateSource =
  /** All of a folder, except its history, the ignored list and `omit`. */
  | { folder: string; omit?: readonly string[] | undefined }
  /** The files of a commit, with the line endings that its attributes ask for. If `repo` is a folder within a repository, that folder's files. */
  | { repo: string; commit: string; patch?: string }
  /** What git sees in a working tree: tracked files as they are now, and new ones that it does not ignore. */
  | { workTree: string }

/** Names what stays out of a tree, from its root. Without it, only a `.env` file that holds a key does. */
export type LeaveOut = (root: string) => readonly string[]

/** Writes the files of `source`, and nothing of its history, into the new folder `to`. Returns those that got CRLF. */
export async function exportSource(
  source: TemplateSource,
  to: string,
  isIgnored: IsIgnored,
  leaveOut?: LeaveOut,
): Promise<string[]> {
  if ('repo' in source) {
    const converted = await exportCommit(source.repo, source.commit, to, source.patch)
    for (const path of leaveOut?.(to) ?? leavesOf(scanTree(to)).filter((leaf) => holdsKey(to, leaf)))
      rmSync(join(to, path), { recursive: true })
    return converted
  }
  if ('workTree' in source) {
    const from = realFolder(source.workTree)
    const seen = await pathsGitSees(from, isIgnored)
    exportFolder(from, to, (path) => !seen.has(path) || holdsKey(from, path))
    return []
  }
  const from = realFolder(source.folder)
  const omitted = new Set((source.omit ?? []).map((path) => attempt(() => realpathSync(resolve(from, path)))))
  const left = leaveOut && new Set(leaveOut(from))
  const staysOut = (path: string): boolean => omitted.has(join(from, path)) || (left?.has(path) ?? holdsKey(from, path))
  exportFolder(from, to, (path, isFolder) => isIgnored(path, isFolder) || staysOut(path))
  return []
}

function exportFolder(from: string, to: string, skip: IsIgnored): void {
  const tree = scanTree(from, (path, isFolder) => basename(path) === '.git' || skip(path, isFolder))
  copyEntries(from, to, tree)
  // Modes are set as git sets them, so that a fixture on a read-only mount gives a copy that can be edited.
  for (const [path, { kind, executable }] of tree)
    if (kind === 'file') chmodSync(join(to, path), executable ? 0o755 : 0o644)
}

const MODEL_KEY = /^(?:OPENAI|OPENROUTER|AZURE|ANTHROPIC|CLAUDE|CODEX|GEMINI|GOOGLE)_\w*(?:API_KEY|AUTH_TOKEN)/

/** The run's own `.env` with a secret in it, or any `.env` file with a model's key. A test's settings may share other values. */
export function holdsKey(root: string, path: string): boolean {
  if (!basename(path).startsWith('.env') || !lstatSync(join(root, path)).isFile()) return false
  const text = readFileSync(join(root, path), 'utf8')
  const modelKeys = Object.fromEntries(Object.entries(process.env).filter(([name]) => MODEL_KEY.test(name)))
  const isOwn = join(root, path) === join(realpathSync('.'), '.env')
  return secretRedactor(isOwn ? process.env : modelKeys)(text) !== text
}

async function pathsGitSees(cwd: string, isIgnored: IsIgnored): Promise<Set<string>> {
  const list = async (...flags: string[]): Promise<string[][]> =>
    (await git(['ls-files', '-z', ...flags], { cwd })).split('\0').filter(Boolean).map(withParents)
  const untracked = (await list('--others', '--exclude-standard')).filter(
    (paths) => !paths.some((path, index) => isIgnored(path, index > 0)),
  )
  return new Set([...(await list('--cached')), ...untracked].flat())
}

function withParents(path: string): string[] {
  return path === '.' ? [] : [path, ...withParents(dirname(path))]
}

// Not `git archive`, which drops what `export-ignore` names: often the tests.
async function exportCommit(repo: string, ref: string, to: string, patch?: string): Promise<string[]> {
  const { commit, objectFormat, objects, prefix } = await inspectCommit(repo, ref)
  const cwd = resolve(repo)
  startHistory(to, [], objectFormat)
  const env = { ...OWN_GIT_ENV, GIT_ALTERNATE_OBJECT_DIRECTORIES: inGitQuotes(resolve(realpathSync(cwd), objects)) }
  try {
    await git(['read-tree', '--reset', ...(patch ? [] : ['-u']), `${commit}:${prefix}`], { cwd: to, env })
  } catch (cause) {
    throw new InputError(`${repo}: cannot read the files of commit ${ref}. If the clone is partial, clone it whole.`, {
      cause,
    })
  }
  if (patch) {
    // Patched before any file is written, so that no file's time tells it from the others.
    const steps = [
      ['apply', '--cached', '--whitespace=nowarn'],
      ['checkout-index', '--all'],
    ]
    const apply = (stdin: Buffer): Promise<string> => git({ steps }, { cwd: to, env, stdin })
    const bytes = readBytes(patch, { what: 'patch', maxBytes: 256 * MEBIBYTE })
    // A patch that was made in a checkout can have CRLF where the commit has LF.
    const withLf = (): Buffer => Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
    await apply(bytes)
      .catch(() => apply(withLf()))
      .catch((cause: unknown) => {
        throw new InputError(`${patch}: this patch does not apply to commit ${ref}. Make it again.`, { cause })
      })
  }
  rmSync(join(to, '.git'), { recursive: true })
  const files = [...scanTree(to)].flatMap(([path, { kind }]) => (kind === 'file' ? path : []))
  return convertLineEndings(to, { repo: cwd, commit }, files)
}
