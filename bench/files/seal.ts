import { readFileSync } from 'node:fs'
import { sha256 } from '../text/index.js'
import { isFreeOrOwn } from './own.js'
import { kindOf } from './paths.js'

/** How a generated test opens. */
export const TEST_SIGNATURE: RegExp = /^(?:\/\/|#|""")\s*Written by `intentbench /m
const SEAL = / \[unedited ([\da-f]{12})\]/
/** What git and formatters change. */
const LAYOUT = /[\s'"\\;,()]/g

/** Ends the first line, a comment, with a hash of the code, by which a later edit shows. */
export function sealed(code: string): string {
  return code.replace(/$/m, ` [unedited ${hashOf(code)}]`)
}

export function withoutSeal(code: string): string {
  return code.replace(SEAL, '')
}

/** Whether this is a sealed file that has changed since, in more than its layout. */
export function wasEdited(path: string): boolean {
  if (kindOf(path) !== 'file') return false
  const code = readFileSync(path, 'utf8')
  const hash = SEAL.exec(code)?.[1]
  return hash !== undefined && hash !== hashOf(withoutSeal(code))
}

/** Whether replacing or removing the test at this path would lose nothing of the user's. */
export function isReplaceableTest(path: string): boolean {
  return isFreeOrOwn(path, TEST_SIGNATURE) && !wasEdited(path)
}

function hashOf(code: string): string {
  return sha256(code.replace(LAYOUT, '')).slice(0, 12)
}
