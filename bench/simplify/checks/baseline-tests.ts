import { join } from 'node:path'
import { z } from 'zod'
import { foldersAbove, isManifest, manifestIn, splitRustTests, withRustTests } from '../../project/index.js'
import { canonicalJson, sha256 } from '../../text/index.js'
import { tokensOf } from '../plan/resources.js'
import type { Check } from '../profile.js'
import { filesOf, textOf, type Pair, type Snapshot, type SourceFile } from '../source/snapshot.js'

const TEST_SCRIPT = /test|spec/i
const RUNNER_KEY = /^(?:jest|jest-junit|mocha|ava|tap|c8|nyc)$/
const WRITES_REPORTS = /junit|<testcase|<testsuite|check_id/i

const manifestSchema = z.looseObject({ scripts: z.record(z.string(), z.string()).optional() })
type Manifest = z.infer<typeof manifestSchema>

/** A script or a config file that a check runs is a test, wherever the scope put it: whoever edits it edits the result. */
export function withHarness(trees: Pair<Snapshot>, checks: readonly Check[], within: string): Pair<Snapshot> {
  const named = new Set(checks.flatMap((check) => pathsNamedBy(check, join(within, check.cwd), trees.baseline)))
  const isHarness = (file: SourceFile): boolean =>
    named.has(file.path) &&
    !isManifest(file.path) &&
    (file.class === 'support' || (file.class === 'product' && WRITES_REPORTS.test(textOf(file))))
  const harness = new Set(trees.baseline.files.filter(isHarness).map(({ path }) => path))
  const reclassified = (tree: Snapshot): Snapshot => ({
    ...tree,
    files: tree.files.map((file) => (harness.has(file.path) ? { ...file, class: 'tests' } : file)),
  })
  return { baseline: reclassified(trees.baseline), candidate: reclassified(trees.candidate) }
}

function pathsNamedBy(check: Check, folder: string, baseline: Snapshot): string[] {
  const tokens = tokensOf(check)
  const manifest = manifestOf(baseline.files.find(({ path }) => path === join(folder, 'package.json')))
  const scripts = Object.entries(manifest?.scripts ?? {}).filter(([name]) => tokens.includes(name))
  const words = [...tokens, ...scripts.flatMap(([, line]) => line.split(/[\s'"=;&|]+/))]
  return words.map((word) => join(folder, word === 'make' ? 'Makefile' : word))
}

/** The candidate, with the baseline's tests and its test settings in package.json in place of its own. */
export function withBaselineTests({ baseline, candidate }: Pair<Snapshot>): SourceFile[] {
  const tests = filesOf(baseline, 'tests')
  const folders = new Set(tests.flatMap(({ path }) => foldersAbove(path)))
  const paths = new Set(tests.map(({ path }) => path))
  const isInTheWay = ({ path }: SourceFile): boolean =>
    folders.has(path) || foldersAbove(path).some((at) => paths.has(at))
  const manifests = new Map(manifestsOf(baseline).map((file) => [file.path, file]))
  const own = candidate.files.filter((file) => file.class !== 'tests' && !isInTheWay(file))
  return [...own.map((file) => withTestSettings(file, manifests.get(file.path))), ...tests]
}

/** A Rust file with the tests that are inside the baseline's version of it. Any other is returned as it is. */
export async function withInnerTestsOf(baseline: Snapshot, file: SourceFile): Promise<SourceFile> {
  const earlier = file.path.endsWith('.rs') ? baseline.files.find(({ path }) => path === file.path) : undefined
  if (!earlier || earlier.sha256 === file.sha256) return file
  const [{ tests }, own] = [await splitRustTests(textOf(earlier)), await splitRustTests(textOf(file))]
  if (tests === own.tests) return file
  const bytes = Buffer.from(await withRustTests(textOf(file), tests))
  return { ...file, bytes, sha256: sha256(bytes) }
}

/** A digest of each test file, and of the test settings in each package.json. */
export function testDigests(tree: Snapshot): Record<string, string> {
  const settings = manifestsOf(tree).flatMap((file) => {
    const found = testSettingsOf(manifestOf(file) ?? {})
    return found.keys.length + found.scripts.length > 0 ? [[file.path, digestOf(found)] as const] : []
  })
  return Object.fromEntries([...filesOf(tree, 'tests').map((file) => [file.path, file.sha256] as const), ...settings])
}

function withTestSettings(file: SourceFile, earlier: SourceFile | undefined): SourceFile {
  const [before, after] = [manifestOf(earlier), earlier && manifestOf(file)]
  if (!before || !after) return file
  const settings = testSettingsOf(before)
  if (digestOf(settings) === digestOf(testSettingsOf(after))) return file
  const scripts = Object.entries(after.scripts ?? {}).filter(([name]) => !TEST_SCRIPT.test(name))
  const merged = {
    ...Object.fromEntries([...Object.entries(after).filter(([key]) => !RUNNER_KEY.test(key)), ...settings.keys]),
    scripts: Object.fromEntries([...scripts, ...settings.scripts]),
  }
  const bytes = Buffer.from(JSON.stringify(merged, null, 2))
  return { ...file, bytes, sha256: sha256(bytes) }
}

type TestSettings = Record<'keys' | 'scripts', [string, unknown][]>

function testSettingsOf(manifest: Manifest): TestSettings {
  return {
    keys: Object.entries(manifest).filter(([key]) => RUNNER_KEY.test(key)),
    scripts: Object.entries(manifest.scripts ?? {}).filter(([name]) => TEST_SCRIPT.test(name)),
  }
}

function digestOf({ keys, scripts }: TestSettings): string {
  return sha256(canonicalJson([Object.fromEntries(keys), Object.fromEntries(scripts)]))
}

function manifestsOf(tree: Snapshot): SourceFile[] {
  return filesOf(tree, 'support').filter(({ path }) => isManifest(path))
}

function manifestOf(file: SourceFile | undefined): Manifest | undefined {
  return file && manifestSchema.safeParse(manifestIn(textOf(file))).data
}
