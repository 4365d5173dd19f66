import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { InputError, kindOf, MEBIBYTE, parseJson, readJsonLines, readText, tryParseJson } from '../../../files/index.js'
import { count, fileNameFor, groupBy, listSome } from '../../../text/index.js'
import { checkTests, isRunnableTest, JUNIT_PLACEHOLDER, looksLikeTest, withReporter } from '../../../project/index.js'
import { describeEnd, prepareTemplate, resolveCommit, type Template } from '../../../workspace/index.js'
import { asGraded } from '../../measure/graded-cases.js'
import type { Draft } from '../../mine/draft.js'
import { timeoutFor } from '../../mine/evidence.js'
import { Repository } from '../../mine/history.js'
import { casesOf, outputTail, probe } from '../../mine/probe.js'
import { withTestFiles } from '../../mine/test-line.js'
import { importEntries, type Converted, type Imported, type ImportOptions } from '../imported.js'
import { listedTests, type Lists } from './listed-tests.js'
import { filesAfter, patchFrom, pathsToKeep, referenceFrom } from './patches.js'
import { fileOf, isProgressMark } from './test-names.js'

export interface SweBenchOptions extends ImportOptions {
  /** A local clone that holds the instances' base commits. */
  repo: string
}

const DEFAULT_COMMAND = 'python3 -m pytest --junitxml={junit} {tests}'
const NO_REPORT = 'The command writes no {junit} report, so its exit code stands for the listed tests.'
const INSTANCES = { what: 'file of SWE-bench instances', maxBytes: 500 * MEBIBYTE }

/** The published sets hold each list as JSON inside a string. */
const testList = z.preprocess(
  (value) => (typeof value === 'string' ? (tryParseJson(value) ?? value) : value),
  z.array(z.string().trim().min(1), {
    error: ({ input }) => (input === undefined ? undefined : 'expected a list of test names, or one as a JSON string.'),
  }),
)

const instanceSchema = z.object({
  instance_id: z.string().min(1),
  repo: z.string().optional(),
  base_commit: z.string().regex(/^[0-9a-f]{7,64}$/i, 'expected a commit hash.'),
  problem_statement: z.string().trim().min(1, 'it is empty. Write the request, or remove this instance.'),
  patch: z.string().nullish(),
  test_patch: z.string().nullish(),
  FAIL_TO_PASS: testList,
  PASS_TO_PASS: testList.default([]),
})
type Instance = z.output<typeof instanceSchema>

/** Imports the instances, one on each line or all in one array, whose base commits the clone has. */
export async function importSweBench(file: string, options: SweBenchOptions): Promise<Imported> {
  const instances = readInstances(file)
  const repository = await Repository.open(options.repo)
  const entries = instances.map((instance) => ({
    id: fileNameFor(instance.instance_id),
    convert: () => convert(instance, repository, options),
  }))
  return importEntries(entries, options)
}

function readInstances(file: string): Instance[] {
  const text = readText(file, INSTANCES)
  const instances = /^\s*\[/.test(text)
    ? parseJson(text, z.array(instanceSchema), file)
    : readJsonLines(file, instanceSchema, INSTANCES)
  if (instances.length === 0)
    throw new InputError(`${file}: there is no instance here. Give one JSON object on each line.`)
  const twin = [...groupBy(instances, ({ instance_id }) => instance_id)].find(([, group]) => group.length > 1)
  if (twin) throw new InputError(`${file}: instance_id: "${twin[0]}" is there twice. Give each instance its own.`)
  return instances
}

async function convert(instance: Instance, repository: Repository, options: SweBenchOptions): Promise<Converted> {
  const fixture = { repo: repository.root, commit: await resolveCommit(repository.root, instance.base_commit) }
  const base = await prepareTemplate({ source: fixture })
  try {
    const { reference, changed } = await referenceFrom(base, patchFrom(instance.patch))
    const kept = pathsToKeep(changed)
    const draft: Draft = {
      id: fileNameFor(instance.instance_id),
      fixture,
      install: options.install,
      tags: ['swe-bench'],
      source: { instance: instance.instance_id, ...(instance.repo ? { repo: instance.repo } : {}) },
      messy_request: instance.problem_statement.replaceAll('\r\n', '\n'),
      hidden: await filesAfter(base, patchFrom(instance.test_patch)),
      reference,
      oracle: { allow_any_change: true, ...(kept.length > 0 && { must_change: kept }) },
    }
    const { notes, ...lists } = listsOf(instance, new Set([...base.files, ...draft.hidden.keys(), ...changed]))
    const line = withTestFiles(options.test ?? DEFAULT_COMMAND, filesToRun(lists, draft))
    const run = withReporter(line, await repository.packageScripts(fixture.commit)) ?? line
    if (!run.includes(JUNIT_PLACEHOLDER)) return { draft, check: { run }, notes: [NO_REPORT] }
    const listed = await withListedTests({ draft, run, lists, base }, options)
    return { ...listed, notes: [...notes, ...listed.notes] }
  } finally {
    base.dispose()
  }
}

/** Its parsers also list what only looked like a test: a progress mark, or one that a test of pytest made and ran. */
function listsOf(instance: Instance, files: ReadonlySet<string>): Lists & { notes: string[] } {
  const isInTree = (name: string): boolean => [fileOf(name) ?? []].flat().every((file) => files.has(file))
  const isReal = (name: string): boolean => !isProgressMark(name) && isInTree(name)
  const failToPass = instance.FAIL_TO_PASS.filter(isReal)
  if (failToPass.length === 0)
    throw new InputError('Its FAIL_TO_PASS names no test of this repository, so doing nothing would pass.')
  const absent = [...instance.FAIL_TO_PASS, ...instance.PASS_TO_PASS].filter((name) => !isInTree(name))
  const note = `Left out, as the repository has no such file: ${listSome(absent, 2)}.`
  return { failToPass, passToPass: instance.PASS_TO_PASS.filter(isReal), notes: absent.length > 0 ? [note] : [] }
}

function filesToRun({ failToPass, passToPass }: Lists, { hidden }: Draft): string[] {
  const named = [...failToPass, ...passToPass].map(fileOf)
  const patched = named.includes(undefined) ? [...hidden.keys()].filter(isRunnableTest) : []
  return [...named.filter((file) => file !== undefined), ...patched]
}

/** Runs the reference once, to learn what the report calls the listed tests. */
async function withListedTests(
  { draft, run, lists, base }: { draft: Draft; run: string; lists: Lists; base: Template },
  options: SweBenchOptions,
): Promise<Converted> {
  const result = await probe(draft, 'after', run, options)
  const cases = casesOf(result)
  const hasReference = draft.reference !== undefined
  const { namesakes, ...listed } = listedTests(lists, { cases, hasReference }, () => testSources(draft, base))
  const check = { run, timeout: timeoutFor([result]), other_tests_may_fail: true, ...listed }
  const { missing, failed, skipped } = checkTests(asGraded(check, cases), check.tests)
  const unmet = hasReference ? [...failed, ...missing, ...skipped] : []
  const notes = [
    cases.length === 0
      ? `\`${run}\` ${describeEnd(result)} and reported no test. Check --test and --install.${outputTail(result, 3)}`
      : unmet.length > 0 &&
        `With its reference, ${count(unmet.length, 'listed test')} did not pass here: ${listSome(unmet, 2)}.`,
    namesakes.length > 0 &&
      `Left out, as they fail with its reference and a passing test has the same listed name: ${listSome(namesakes, 2)}.`,
  ]
  return { draft, check, notes: notes.filter((note) => note !== false) }
}

function testSources({ hidden }: Draft, base: Template): string[] {
  const others = base.files.filter((path) => path.endsWith('.py') && looksLikeTest(path) && !hidden.has(path))
  const places = others.map((path) => join(base.root, path)).filter((place) => kindOf(place) === 'file')
  return [
    ...[...hidden].flatMap(([path, { bytes }]) => (path.endsWith('.py') ? Buffer.from(bytes).toString() : [])),
    ...places.map((place) => readFileSync(place, 'utf8')),
  ]
}
