import { git } from '../workspace/index.js'
import type { Place } from './result.js'
import { placesOf, type Subject } from './subject.js'

const MOST_VERSIONS = 30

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
export async function provenanceNotes(root: string, { spec, files, verbatim }: Subject): Promise<string[]> {
  const specTime = spec && (await lastRewording(root, spec, verbatim))
  if (!specTime) return []
  for (const place of placesOf(files)) {
    const codeTime = await lastEdit(root, place)
    if (codeTime === null || codeTime >= specTime) return []
  }
  return ['The requirement was edited after its code last changed, so the code may not have caught up.']
}

/** Like `lastEdit`, but a change that left every word in place, such as a ticked checkbox, does not count. */
async function lastRewording(root: string, spec: Place, verbatim: string): Promise<number | null> {
  const edited = await lastEdit(root, spec)
  if (edited === null) return null
  const log = await git(['log', `-${MOST_VERSIONS}`, '--format=%H %ct', '--', spec.file], { cwd: root }).catch(() => '')
  const ending = wordsOf(verbatim)
  let since = Infinity
  for (const [, sha, time] of log.matchAll(/^(\w+) (\d+)$/gm)) {
    const text = await git(['show', `${sha}:./${spec.file}`], { cwd: root }).catch(() => '')
    // The words must still end a line, or a requirement that was cut short would pass for unchanged.
    const lines = text.split('\n').map(wordsOf)
    const whole = lines.join('')
    let end = 0
    if (!lines.some((line) => whole.endsWith(ending, (end += line.length)))) break
    since = Number(time)
  }
  return Math.min(since, edited)
}

function wordsOf(text: string): string {
  return text.replace(/\[.\]|[\s*|`]/g, '')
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
