import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { attempt, decodeText } from '../../files/index.js'
import { splitRustTests, withRustTests } from '../../project/index.js'
import { hiddenFilesOf } from '../informed.js'
import type { Workbench } from '../workbench.js'

/** The hidden file `src/lib.rs.tests` holds the tests that belong inside `src/lib.rs`. */
export const INLINE_ENDING = '.tests'

export function isRust(path: string): boolean {
  return path.endsWith('.rs')
}

/**
 * Call it once the hidden files are in the copy. Where a task names no file to change, the tests inside the `changed`
 * Rust files are restored too, as test files are.
 */
export async function addInlineTests(workbench: Workbench, changed: readonly string[]): Promise<void> {
  const { task, copy, template } = workbench
  const wanted = new Map<string, string>()
  const hidden = hiddenFilesOf(task)
  const restores = task.oracle.must_change.length === 0 && template.files.some(isRust)
  for (const path of restores ? changed : []) {
    if (!isRust(path) || hidden.has(path)) continue
    const original = attempt(() => decodeText(readFileSync(join(template.root, path)))) ?? ''
    wanted.set(path, (await splitRustTests(original)).tests)
  }
  for (const [path, file] of hidden) {
    if (!path.endsWith(`.rs${INLINE_ENDING}`)) continue
    wanted.set(path.slice(0, -INLINE_ENDING.length), decodeText(readFileSync(file)))
    rmSync(join(copy.root, path))
  }
  for (const [path, tests] of wanted) {
    // A file that the agent did not write belongs to no module, so its tests will be missing from the report.
    const text = workbench.readFile(path)
    if (text !== undefined && (await splitRustTests(text)).tests !== tests)
      copy.write(path, await withRustTests(text, tests))
  }
}
