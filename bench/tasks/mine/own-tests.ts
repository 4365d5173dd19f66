import { testSitesIn, type IsTest, type ProjectTree } from '../../project/index.js'
import { languageOf, spliced, withTree } from '../../syntax/index.js'
import { removalOf, type Changes } from './planted/changes.js'
import type { PlacedTest } from './planted/survey.js'

/** Lines around tests that do not change what the other tests of the file do. */
const HARMLESS = /^(?:import |from |class |describe\b|#|\/\/|""".*"""$|[\w\s,]*[\])};]*(?: from .*)?$)/

/** Takes out every test that a commit leaves as it was. Undefined if it changes a helper or data, which any test may use. */
export async function onlyChangedTests(
  [before, after]: readonly [ProjectTree, ProjectTree],
  changed: readonly string[],
  isTest: IsTest,
  command: string,
): Promise<Changes | undefined> {
  const texts = new Map(
    after.paths.filter((path) => languageOf(path) || path === 'package.json').map((path) => [path, after.read(path)]),
  )
  const tests: PlacedTest[] = []
  const unchanged: PlacedTest[] = []
  for (const path of after.paths.filter(isTest)) {
    const [old, text] = [before.read(path), after.read(path)]
    const language = languageOf(path)
    const sites = (language ? await withTree(language, text, testSitesIn) : []).map((site) => ({ ...site, path }))
    if (sites.length === 0 && changed.includes(path)) return undefined
    const oldLines = new Set(old.split('\n'))
    const around = spliced(
      text,
      sites.map((site) => ({ ...site, text: '' })),
    ).split('\n')
    const isAroundSame = around.every((line) => oldLines.has(line) || HARMLESS.test(line.trim()))
    tests.push(...sites)
    if (isAroundSame) unchanged.push(...sites.filter(({ start, end }) => old.includes(text.slice(start, end))))
  }
  return unchanged.length > 0 && unchanged.length < tests.length
    ? removalOf({ texts, tests }, unchanged, command)
    : undefined
}
