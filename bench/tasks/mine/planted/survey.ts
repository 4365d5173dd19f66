import { isUtf8 } from 'node:buffer'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../files/index.js'
import {
  LARGEST_SCANNED_FILE,
  passingIds,
  sitesOfCase,
  testFilesIn,
  testSitesIn,
  type TestSite,
  type CoveredSite,
  type TestRun,
} from '../../../project/index.js'
import { encloses, languageOf, withTree, type Span } from '../../../syntax/index.js'
import { groupBy, memoize } from '../../../text/index.js'
import { isSourceFile } from '../commit-files.js'
import type { HeadRun } from '../head.js'
import type { Repository } from '../history.js'
import { casesOf, outputTail } from '../probe.js'
import { copyFinder } from './copies.js'
import type { Lab } from './lab.js'
import { unitsIn, type Unit } from './units.js'

const PLANTABLE = /(?<!\.d|\.min)\.(?:[cm]?[jt]sx?|py)$/
const LARGEST_COMPARED_FILE = 8 * LARGEST_SCANNED_FILE

export interface PlacedTest extends TestSite {
  path: string
}

/** A function's entry, a statement or one side of a choice. */
export interface ReachedCode extends Span {
  tests: Set<PlacedTest>
  atLoad: boolean
}

/** What is learnt once from HEAD, and serves every task. */
export interface Survey {
  /** The text of each tracked text file. */
  texts: ReadonlyMap<string, string>
  /** The functions that some test reaches. */
  units: Unit[]
  tests: PlacedTest[]
  /** An untouched run. */
  baseline: TestRun
  /** The cases that passed twice, each as often as it ran. */
  steady: string[]
  testsOfCase: (id: string) => PlacedTest[]
  /** The outermost first. */
  codeOf: (unit: Unit) => ReachedCode[]
  /** The tests that reach this place in a function. */
  testsAt: (unit: Unit, place: Span) => PlacedTest[]
  /** Another file from which an agent could read this function, such as build output. */
  copyOf: (unit: Unit) => string | undefined
}

export async function surveyHead(repository: Repository, head: HeadRun, lab: Lab): Promise<Survey> {
  const { root } = lab.workbench.copy
  const tree = await repository.tree(repository.head)
  const texts = readTexts(root, tree.paths)
  const isTest = testFilesIn(tree)
  const units: Unit[] = []
  const tests: PlacedTest[] = []
  for (const [path, text] of texts) {
    const language = languageOf(path)
    if (!language || !PLANTABLE.test(path) || text.length > LARGEST_SCANNED_FILE) continue
    if (isTest(path)) tests.push(...(await withTree(language, text, testSitesIn)).map((site) => ({ ...site, path })))
    else if (isSourceFile(path, isTest))
      units.push(...(await withTree(language, text, (parsed) => unitsIn(path, parsed))))
  }
  const baseline = await lab.runWhole()
  const failedOnce = new Set(head.failing)
  const steady = passingIds(casesOf(baseline)).filter((id) => !failedOnce.has(id))
  const testsByFile = groupBy(tests, ({ path }) => path)
  const { run, coverage } = await lab.measure([...new Set(units.map(({ path }) => path))], [...testsByFile.keys()])
  // Coverage counts from after a byte order mark.
  const skipped = (path: string): number => Number(texts.get(path)?.startsWith('\uFEFF'))
  const testAt = ({ path, start }: CoveredSite['tests'][number]): PlacedTest[] =>
    testsByFile.get(path)?.filter((test) => test.start <= start + skipped(path) && start + skipped(path) < test.end) ??
    []
  const codeOf = memoize(({ path, start, end }: Unit): ReachedCode[] => {
    const sites = (coverage.get(path) ?? []).map((site) => ({
      ...site,
      start: site.start + skipped(path),
      end: site.end + skipped(path),
    }))
    const entry = sites.findLast((site) => site.kind === 'function' && encloses(site, { start, end }))
    const own = entry ? [entry, ...sites.filter((site) => site !== entry && encloses({ start, end }, site))] : []
    return own.map((site) => ({ ...site, tests: new Set(site.tests.flatMap(testAt)) }))
  })
  const testsAt = (unit: Unit, place: Span): PlacedTest[] => {
    // A slip that removes a statement starts at the end of the one before it.
    const last = { start: place.end - 1, end: place.end }
    const { tests: reaching } =
      (place === unit ? codeOf(unit)[0] : codeOf(unit).findLast((code) => encloses(code, last))) ?? {}
    return [...(reaching ?? [])]
  }
  const reached = units.filter((unit) => testsAt(unit, unit).length > 0)
  if (reached.length === 0) {
    const found = `${tests.length} tests and ${units.length} functions in JavaScript, TypeScript or Python`
    throw new InputError(
      `${repository.root}: no test reached a function (found: ${found}). The tests must run the source in the copy, not a build or an installed version. Change --test, or use --kind history.${outputTail(run, 10)}`,
    )
  }
  return {
    texts,
    units: reached,
    tests,
    baseline,
    steady,
    testsOfCase: memoize((id) => testsOfCase(tests, id)),
    codeOf,
    testsAt,
    copyOf: memoize(copyFinder(texts, units)),
  }
}

/** Most reports name the file, as `test/a.js` or `tests.test_a`, which tells two tests of one title apart. */
function testsOfCase(tests: readonly PlacedTest[], id: string): PlacedTest[] {
  const inFile = tests.filter(
    ({ path }) => id.includes(path) || id.includes(path.replace(/\.py$/, '').replaceAll('/', '.')),
  )
  const found = sitesOfCase(inFile, id)
  return found.length > 0 ? found : sitesOfCase(tests, id)
}

function readTexts(root: string, paths: readonly string[]): Map<string, string> {
  const texts = new Map<string, string>()
  for (const path of paths) {
    const stats = statSync(join(root, path), { throwIfNoEntry: false })
    const bytes = stats?.isFile() && stats.size <= LARGEST_COMPARED_FILE ? readFileSync(join(root, path)) : undefined
    if (bytes && isUtf8(bytes) && !bytes.includes(0)) texts.set(path, bytes.toString())
  }
  return texts
}
