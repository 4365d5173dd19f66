import { basename } from 'node:path'
import type { Frozen } from '../plan/freeze.js'
import { isSource } from '../source/scope.js'
import { filesOf, textOf, type Pair, type Snapshot, type SourceFile } from '../source/snapshot.js'

/** An example's source, and the output under it. */
const EXAMPLE = /^[ \t]*>>> (.*(?:\n[ \t]*\.\.\..*)*)((?:\n(?![ \t]*(?:>>>|"""|'''|```|$)).*)*)/gm
const MAY_HOLD_DOCTESTS = /\.(?:py|rst|md|txt)$/
const SETTINGS = /^(?:package\.json|pyproject\.toml|setup\.cfg|tsconfig.*\.json)$/
const RUNNER_SETTINGS = /\.(?:toml|cfg|ini)$/

/**
 * The edited files, outside the tests' scope, from which the tests may take their expected results. The candidate's
 * copy of such a file is what ran, so the tests passed by the candidate's own word.
 */
export function editedExpectations({ trees, plan }: Frozen): string[] {
  const tests = testTextsOf(trees.baseline)
  const settings = trees.baseline.files.filter(({ path }) => RUNNER_SETTINGS.test(path)).map(textOf)
  const runsDoctests = [JSON.stringify(plan.profile.checks), ...tests, ...settings].some((text) =>
    /doctest/i.test(text),
  )
  const edited = editedFiles(trees)
  const data = dataNamedByTests(
    trees.baseline,
    edited.map(({ baseline }) => baseline.path),
  )
  return edited
    .filter(
      ({ baseline, candidate }) =>
        data.includes(baseline.path) ||
        (runsDoctests && MAY_HOLD_DOCTESTS.test(baseline.path) && hasOtherAnswers(textOf(baseline), textOf(candidate))),
    )
    .map(({ baseline }) => baseline.path)
}

/** Of these paths, the data files whose names stand in a test's strings. */
export function dataNamedByTests(baseline: Snapshot, paths: readonly string[]): string[] {
  const data = paths.filter((path) => !isSource(path) && !SETTINGS.test(basename(path)))
  const tests = data.length > 0 ? testTextsOf(baseline) : []
  return data.filter((path) =>
    tests.some((text) => ['"', "'", '`'].some((quote) => text.includes(basename(path) + quote))),
  )
}

function testTextsOf(tree: Snapshot): string[] {
  return filesOf(tree, 'tests')
    .filter(({ path }) => isSource(path))
    .map(textOf)
}

function editedFiles({ baseline, candidate }: Pair<Snapshot>): Pair<SourceFile>[] {
  const now = new Map(candidate.files.map((file) => [file.path, file]))
  return baseline.files.flatMap((file) => {
    const after = now.get(file.path)
    return after && file.class !== 'tests' && after.sha256 !== file.sha256 ? [{ baseline: file, candidate: after }] : []
  })
}

/** Whether an example with an answer is gone or altered, and one that the baseline lacks is there instead. */
function hasOtherAnswers(before: string, after: string): boolean {
  const [old, now] = [examplesIn(before), examplesIn(after)]
  return old.some((example) => !now.includes(example)) && now.some((example) => !old.includes(example))
}

function examplesIn(text: string): string[] {
  return [...text.replaceAll('\r', '').matchAll(EXAMPLE)]
    .filter(([, source, output]) => output || source?.includes('doctest:'))
    .map(([whole]) => whole.trim().replace(/\s+/g, ' '))
}
