import { join } from 'node:path'
import {
  InputError,
  isReplaceableTest,
  removeOwn,
  sealed,
  TEST_SIGNATURE,
  wasEdited,
  writeOwn,
  writeWhole,
  type Signature,
} from '../files/index.js'

/** Contents by path. */
export type Files = Record<string, string>

/** For what has been read as ours, or lies in a folder that we have just made. */
export function writeFiles(folder: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) writeWhole(join(folder, name), text)
}

/** Writes into a folder that the user named, and replaces none of their files. */
export function writeOwnFiles(folder: string, files: Files, signature?: Signature, flag?: string): void {
  writeOwn(
    Object.entries(files).map(([name, content]) => ({ path: join(folder, name), content, signature })),
    flag,
  )
}

/** Writes generated tests, and removes the obsolete ones. A test that the user edited is neither replaced nor removed. */
export function writeTests(folder: string, tests: Files, obsolete: readonly string[] = []): void {
  const edited = Object.keys(tests).find((name) => wasEdited(join(folder, name)))
  if (edited !== undefined) {
    throw new InputError(
      `${join(folder, edited)}: this generated test was edited, so intentbench will not replace it. Rename or delete it.`,
    )
  }
  const files = Object.fromEntries(Object.entries(tests).map(([name, code]) => [name, sealed(code)]))
  writeOwnFiles(folder, files, TEST_SIGNATURE, '--tests-dir')
  for (const name of obsolete) removeOwn(join(folder, name), isReplaceableTest)
}
