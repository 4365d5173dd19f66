import { execFileSync } from 'node:child_process'
import { scratchFolder, writeFiles } from './scratch.js'

export interface ScratchRepository {
  root: string
  git: (...args: string[]) => string
  /** Writes these files, commits the whole tree, and returns the commit's id. */
  commit: (message: string, files?: Record<string, string | Uint8Array>) => string
}

/** A git repository that ignores the user's settings. In a folder of its own, it is removed when the test ends. */
export function scratchRepository(root: string = scratchFolder()): ScratchRepository {
  const env = { PATH: process.env['PATH'], GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  const run = (program: string, args: string[]): string =>
    execFileSync(program, args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim()
  const git = (...args: string[]): string => run('git', [...identity, ...args])
  git('init', '--quiet', '--initial-branch=main')
  return {
    root,
    git,
    commit(message, files = {}) {
      writeFiles(root, files)
      const line = 'git add --all && git "$@" && git rev-parse HEAD'
      return run('sh', ['-c', line, 'sh', ...identity, 'commit', '--quiet', '--allow-empty', '--message', message])
    },
  }
}
