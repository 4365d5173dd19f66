import { resolve } from 'node:path'
import { jsonText, requireOwn, writeOwn } from '../../files/index.js'
import { mapStrings, secretRedactor } from '../../text/index.js'
import { git } from '../../workspace/index.js'
import { COMMENT_MARK, commentOf } from '../review/comment.js'
import type { Review } from '../review/problems.js'
import { SARIF_SIGNATURE, sarifOf } from '../review/sarif.js'
import type { AuditFlags } from './flags.js'

const COMMENT_SIGNATURE = new RegExp(`^${COMMENT_MARK}`)

/** Refuses a user's file at either path, before anything is paid for. */
export function requireReviewFiles({ sarif, summary }: AuditFlags): void {
  if (sarif !== undefined) requireOwn(resolve(sarif), SARIF_SIGNATURE, '--sarif')
  if (summary !== undefined) requireOwn(resolve(summary), COMMENT_SIGNATURE, '--summary')
}

/** Also when nothing was audited, since the next step of a workflow reads these files. */
export async function writeReviewFiles(review: Review, { sarif, summary, project }: AuditFlags): Promise<void> {
  // Before any escaping, which could change a key's spelling.
  const audited = review.audited.map(({ audit, subject }) => ({ subject, audit: mapStrings(audit, secretRedactor()) }))
  const clean = { ...review, audited }
  if (sarif !== undefined) {
    const prefix = await git(['rev-parse', '--show-prefix'], { cwd: resolve(project) }).catch(() => '')
    const content = jsonText(sarifOf(clean, prefix.trim()))
    writeOwn([{ path: resolve(sarif), content, signature: SARIF_SIGNATURE }], '--sarif')
  }
  if (summary !== undefined)
    writeOwn([{ path: resolve(summary), content: commentOf(clean), signature: COMMENT_SIGNATURE }], '--summary')
}
