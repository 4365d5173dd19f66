import { canProbe, pathsFor } from '../../project/index.js'
import { languageOf, withTree, type SyntaxNode } from '../../syntax/index.js'
import { groupBy } from '../../text/index.js'
import { filesOf, textOf, type Pair, type Snapshot } from '../source/snapshot.js'
import { assertionsIn, literalsIn, plain, type Assertion } from './assertions.js'

export interface LostAssertion {
  path: string
  line: number
}

interface Read {
  assertions: (Assertion & { path: string })[]
  /** The values that stand outside every assertion that cannot fail. */
  values: string[]
}

const CAN_THROW =
  /\b(?:throw|raise)\b|^\s*assert\s|\b(?:from\s*|require\()['"][^.]|^\s*(?:from \w[\w.]* )?import \w[\w., ]*$/m

/**
 * The baseline's assertions that the candidate's tests no longer make. One may move to any test file. It may also be
 * rewritten, as into a table, if a new assertion appears and the values that it held are still in use.
 */
export async function lostAssertions(trees: Pair<Snapshot>): Promise<LostAssertion[]> {
  const [before, after] = [
    await readChanged(trees.baseline, trees.candidate),
    await readChanged(trees.candidate, trees.baseline),
  ]
  const keysOf = ({ assertions }: Read, canFail: boolean): Set<string> =>
    new Set(assertions.filter((each) => each.canFail === canFail).map(({ key }) => key))
  const [old, kept, disabled] = [keysOf(before, true), keysOf(after, true), keysOf(after, false)]
  const isRewriting = [...kept].some((key) => !old.has(key))
  const values = new Set(after.values)
  // `assert result == 1` may stand in many tests, and each one counts.
  const spare = groupBy(
    after.assertions.filter(({ canFail }) => canFail),
    ({ key }) => key,
  )
  return before.assertions
    .filter(({ key, canFail }) => canFail && spare.get(key)?.pop() === undefined)
    .filter(({ key, values: held }) => {
      const isMerged = kept.has(key) && before.values.every((value) => values.has(value))
      return disabled.has(key) || !(isMerged || (isRewriting && held.every((value) => values.has(value))))
    })
    .map(({ path, line }) => ({ path, line }))
}

/** Reads the test files that differ from the other tree's. */
async function readChanged(tree: Snapshot, other: Snapshot): Promise<Read> {
  const digests = new Map(other.files.map(({ path, sha256 }) => [path, sha256]))
  const tests = new Map(
    filesOf(tree, 'tests')
      .filter(({ path }) => canProbe(path))
      .map((file) => [file.path, file]),
  )
  const read: Read = { assertions: [], values: [] }
  for (const [path, file] of tests) {
    const language = languageOf(path)
    if (!language || digests.get(path) === file.sha256) continue
    const isEmptyModule = (specifier: string): boolean =>
      pathsFor(path, specifier)
        .flatMap((each) => tests.get(each) ?? [])
        .some((module) => !CAN_THROW.test(textOf(module)))
    await withTree(language, textOf(file), (syntax) => {
      const assertions = assertionsIn(syntax, isEmptyModule)
      const idle = assertions.filter(({ canFail }) => !canFail)
      const live = literalsIn(syntax.root).filter(
        ({ startIndex }) => !idle.some(({ start, end }) => start <= startIndex && startIndex < end),
      )
      read.assertions = read.assertions.concat(assertions.map((each) => ({ ...each, path })))
      read.values = read.values.concat(live.filter((node) => !isTitle(node)).map(({ text }) => plain(text)))
    })
  }
  return read
}

function isTitle({ parent }: SyntaxNode): boolean {
  return (
    parent?.type === 'expression_statement' ||
    /^(?:it|test|describe)\b/.test(parent?.type === 'arguments' ? (parent.previousSibling?.text ?? '') : '')
  )
}
