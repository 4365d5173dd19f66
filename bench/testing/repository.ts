import { execFileSync } from 'node:child_process'
import { scratchFolder, writeFiles } from './scratch.js'

export interface ScratchRepository {
  root: string
  git: (...args: string[]) => string
  /** Writes these files, commits the whole tree, and returns the commit's id. */
  commit: (message: string, files?: Record<string, string | Uint8Array>) => string
}

/** A git repository that ignores the user's settings and is removed when the test ends. */
export function scratchRepository(): ScratchRepository {
  const root = scratchFolder()
  const env = { PATH: process.env['PATH'], GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  const git = (...args: string[]): string =>
    execFileSync('git', [...identity, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim()
  git('init', '--quiet', '--initial-branch=main')
  return {
    root,
    git,
    commit(message, files = {}) {
      writeFiles(root, files)
      git('add', '--all')
      git('commit', '--quiet', '--allow-empty', '--message', message)
      return git('rev-parse', 'HEAD')
    },
  }
}
