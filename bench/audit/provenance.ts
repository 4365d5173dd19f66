import { git } from '../workspace/index.js'
import type { Place } from './result.js'
import type { Subject } from './subject.js'

/** The commit that the audit looked at; null outside a repository. `dirty` says that tracked files differ from it. */
export async function headOf(root: string): Promise<{ sha: string; dirty: boolean } | null> {
  const sha = await git(['rev-parse', '--verify', 'HEAD'], { cwd: root }).catch(() => null)
  if (sha === null) return null
  const changed = await git(
    ['diff', '--name-only', '--no-ext-diff', 'HEAD', '--', '.', ':!docs/arrows/_experiments', ':!generated/audit'],
    { cwd: root },
  )
  return { sha: sha.trim(), dirty: changed !== '' }
}

/** Says so when the requirement was edited after all of its code, which may not have caught up. */
export async function provenanceNotes(root: string, { spec, files }: Subject): Promise<string[]> {
  const specTime = spec && (await lastEdit(root, spec))
  if (!specTime) return []
  for (const { file, regions } of files) {
    for (const lines of regions) {
      const codeTime = await lastEdit(root, { file, ...lines })
      if (codeTime === null || codeTime >= specTime) return []
    }
  }
  return ['The requirement was edited after its code last changed, so the code may not have caught up.']
}

/** When these lines last changed, in seconds; uncommitted lines are newer than any. Null without a history. */
async function lastEdit(root: string, { file, startLine, endLine }: Place): Promise<number | null> {
  const blame = await git(['blame', '--porcelain', `-L${startLine},${endLine}`, '--', file], { cwd: root }).catch(
    () => null,
  )
  if (blame === null) return null
  if (/^0{40}/m.test(blame)) return Infinity
  return Math.max(...[...blame.matchAll(/^committer-time (\d+)$/gm)].map(([, time]) => Number(time)))
}
