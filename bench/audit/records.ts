import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  isFreeOrOwn,
  isReplaceableTest,
  removeOwn,
  requireOwn,
  sealed,
  TEST_SIGNATURE,
  wasEdited,
} from '../files/index.js'
import { tell } from '../terminal/index.js'
import { fileNameFor, redact } from '../text/index.js'
import { resolveInside } from '../workspace/index.js'
import { testFilesOf, type GeneratedTest } from './execute/generated-test.js'
import { ARROWS, INDEX } from '../project/index.js'
import type { Audit } from './result.js'
import { saveFile, STATE } from './store.js'
import type { Subject } from './subject.js'

const RECORDS = `${ARROWS}/_experiments/bidirectional-differential`
const RECORD_SIGNATURE = /<!-- intentbench audit record, /

/** A record's last line gives the version of its layout, and says whether a real model made it. */
export function recordMark(mock: boolean): string {
  return `<!-- intentbench audit record, version 1, ${mock ? 'mock' : 'live'} -->`
}

/** Only an overlay has a place for records, and a pair belongs to none. A record that the user wrote stays, and ours goes beside it. */
function recordPath(root: string, { id, segment, spec }: Subject): string {
  const folder = existsSync(join(root, INDEX)) ? RECORDS : `${STATE}/records`
  const name = fileNameFor(id.replace(`${segment}/`, ''))
  const stem = spec === null ? `${STATE}/pairs/${id}` : `${folder}/${fileNameFor(segment)}/${name}`
  return isFreeOrOwn(join(root, `${stem}.md`), RECORD_SIGNATURE) ? `${stem}.md` : `${stem}.intentbench.md`
}

/** Whether a real model's record stands where this requirement's would go. A mock must not replace it. */
export function hasLiveRecord(root: string, subject: Subject): boolean {
  const path = join(root, recordPath(root, subject))
  return existsSync(path) && readFileSync(path, 'utf8').includes(recordMark(false))
}

/** Replaces the requirement's record, and returns its path. */
export function saveRecord(root: string, subject: Subject, markdown: string): string {
  const file = recordPath(root, subject)
  requireOwn(join(root, file), RECORD_SIGNATURE, null)
  saveFile(root, file, markdown)
  return file
}

/** Writes the requirement's test. Once the code has run again with no disagreement, an earlier test goes, unless it was edited. */
export function saveTest(root: string, { id, execution }: Audit, test: GeneratedTest | null): void {
  if (execution.status !== 'executed') return
  for (const file of Object.keys(test?.contents ?? {})) requireOwn(join(root, file), TEST_SIGNATURE, null)
  for (const [file, content] of Object.entries(test?.contents ?? {})) {
    if (wasEdited(join(root, file))) tell(`${file} was edited, so it stays as it is. Delete it to get a new one.`)
    else saveFile(root, file, sealed(redact(content)))
  }
  const stale = Object.values(testFilesOf(id)).filter((file) => file !== test?.file && existsSync(join(root, file)))
  for (const file of stale) removeOwn(resolveInside(root, file), isReplaceableTest)
}
