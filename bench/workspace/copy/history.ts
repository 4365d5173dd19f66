import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { git, type GitOptions } from '../git.js'
import { inGitQuotes } from '../git-path.js'

const NAME = 'Developer'
const EMAIL = 'developer@example.com'
const DATE = '2024-01-01T00:00:00Z'

/** Keeps the user's git settings and the clock out of a template, so that its commit ids are the same everywhere. */
export const OWN_GIT_ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ATTR_NOSYSTEM: '1',
  GIT_AUTHOR_DATE: DATE,
  GIT_COMMITTER_DATE: DATE,
}

function configFor(objectFormat: string): string {
  const format = objectFormat === 'sha1' ? '' : `[extensions]\n\tobjectformat = ${objectFormat}\n`
  return `[core]
\trepositoryformatversion = ${format === '' ? 0 : 1}
\tfilemode = true
\tlogallrefupdates = false
\thookspath = /dev/null
\texcludesfile = /dev/null
\tattributesfile = /dev/null
\tlooseCompression = 0
[user]
\tname = ${NAME}
\temail = ${EMAIL}
[gc]
\tauto = 0
[maintenance]
\tauto = false
[repack]
\tupdateServerInfo = false
${format}`
}

/** Makes `root` an empty repository with no hooks, in which files are stored and checked out byte for byte. */
export function startHistory(root: string, excluded: readonly string[], objectFormat = 'sha1'): void {
  const files = {
    HEAD: 'ref: refs/heads/main\n',
    config: configFor(objectFormat),
    'info/attributes': '* -text -filter -ident -working-tree-encoding\n',
    'info/exclude': excluded.map((pattern) => `${pattern}\n`).join(''),
  }
  for (const folder of ['objects', 'refs/heads']) mkdirSync(join(root, '.git', folder), { recursive: true })
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, '.git', name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
  }
}

/** Has git store these files with LF and check them out with CRLF, so that the project's own patches apply to them. */
export function markAsCrlf(root: string, paths: readonly string[]): void {
  const lines = paths.map((path) => `${inGitQuotes(`/${path.replace(/[\\*?[]/g, '\\$&')}`)} text eol=crlf\n`)
  appendFileSync(join(root, '.git/info/attributes'), lines.join(''))
}

/** Commits the whole tree; with `force`, git-ignored files too. */
export async function commitAll(
  root: string,
  message: string,
  force = false,
  sandbox?: GitOptions['sandbox'],
): Promise<void> {
  const add = ['add', '--all', ...(force ? ['--force'] : [])]
  const commit = ['commit', '--quiet', '--allow-empty', '--allow-empty-message', '--file=-']
  await git({ steps: [add, commit] }, { cwd: root, env: OWN_GIT_ENV, sandbox, stdin: message })
}

/** Packs the history into a few files, which copy fast, and drops whatever no commit holds. */
export async function packHistory(root: string, sandbox?: GitOptions['sandbox']): Promise<void> {
  const repack = ['repack', '-a', '-d', '-q', '--window=0']
  await git({ steps: [repack, ['prune', '--expire=now']] }, { cwd: root, env: OWN_GIT_ENV, sandbox })
  rmSync(join(root, '.git', 'COMMIT_EDITMSG'), { force: true })
}
