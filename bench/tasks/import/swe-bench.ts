import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { InputError, MEBIBYTE, parseJson, readJsonLines, readText } from '../../files/index.js'
import { count, fileNameFor, groupBy, listSome } from '../../text/index.js'
import { checkTests, isRunnableTest, JUNIT_PLACEHOLDER, withReporter } from '../../project/index.js'
import { describeEnd, prepareTemplate, resolveCommit } from '../../workspace/index.js'
import type { Draft, FileSet } from '../mine/draft.js'
import { timeoutFor } from '../mine/evidence.js'
import { packageScripts } from '../mine/head.js'
import { Repository } from '../mine/history.js'
import { casesOf, outputTail, probe } from '../mine/probe.js'
import { APPLY_PATCH } from '../solution.js'
import { importEntries, type Converted, type Imported, type ImportOptions } from './imported.js'
import { withTestFiles } from '../mine/test-line.js'
import { fileOf, matchTests } from './test-names.js'

export interface SweBenchOptions extends ImportOptions {
  /** A local clone that holds the instances' base commits. */
  repo: string
}

const DEFAULT_COMMAND = 'python3 -m pytest --junitxml={junit} {tests}'
const INSTANCES = { what: 'file of SWE-bench instances', maxBytes: 500 * MEBIBYTE }

/** The published sets hold each list as JSON inside a string. */
const testList = z.preprocess(
  (value) => {
    try {
      return typeof value === 'string' ? JSON.parse(value) : value
    } catch {
      return value
    }
  },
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
  if (instance.FAIL_TO_PASS.length === 0)
    throw new InputError('Its FAIL_TO_PASS is empty, so doing nothing would pass.')
  const fixture = { repo: repository.root, commit: await resolveCommit(repository.root, instance.base_commit) }
  const draft: Draft = {
    id: fileNameFor(instance.instance_id),
    fixture,
    install: options.install,
    tags: ['swe-bench'],
    source: { instance: instance.instance_id, ...(instance.repo ? { repo: instance.repo } : {}) },
    messy_request: instance.problem_statement.replaceAll('\r\n', '\n'),
    hidden: await filesAfter(fixture, patchFrom(instance.test_patch)),
    reference: patchFrom(instance.patch),
    oracle: { allow_any_change: true },
  }
  const names = [...instance.FAIL_TO_PASS, ...instance.PASS_TO_PASS]
  const named = names.flatMap((name) => fileOf(name) ?? [])
  const patched = [...draft.hidden.keys()].filter(isRunnableTest)
  const line = withTestFiles(
    options.test ?? DEFAULT_COMMAND,
    named.length === names.length ? named : [...named, ...patched],
  )
  const run = withReporter(line, await packageScripts(repository, fixture.commit)) ?? line
  if (run.includes(JUNIT_PLACEHOLDER)) return withListedTests(draft, run, names, options)
  return {
    draft,
    check: { run },
    notes: ['The command writes no {junit} report, so its exit code stands for the listed tests.'],
  }
}

/** Runs the reference once, to learn what the report calls the listed tests. */
async function withListedTests(
  draft: Draft,
  run: string,
  names: string[],
  options: SweBenchOptions,
): Promise<Converted> {
  const result = await probe(draft, 'after', run, options)
  const cases = casesOf(result)
  const tests = matchTests(names, cases)
  const check = { run, timeout: timeoutFor([result]), other_tests_may_fail: true, tests }
  const { missing, failed, skipped } = checkTests(cases, tests)
  const unmet = draft.reference ? [...failed, ...missing, ...skipped] : []
  const note =
    cases.length === 0
      ? `\`${run}\` ${describeEnd(result)} and reported no test. Check --test and --install.${outputTail(result, 3)}`
      : unmet.length > 0 &&
        `With its reference, ${count(unmet.length, 'listed test')} did not pass here: ${listSome(unmet, 2)}.`
  return { draft, check, notes: note ? [note] : [] }
}

function patchFrom(text: string | null | undefined): Buffer | undefined {
  return text?.trim() ? Buffer.from(text.endsWith('\n') ? text : `${text}\n`) : undefined
}

/** The files that a patch adds or alters, as it leaves them. */
async function filesAfter(source: { repo: string; commit: string }, patch: Buffer | undefined): Promise<FileSet> {
  const files: FileSet = new Map()
  if (!patch) return files
  const template = await prepareTemplate({ source })
  const copy = await template.copy({ sandbox: 'off' })
  try {
    const { exitCode, output } = await copy.run(APPLY_PATCH, { stdin: patch, timeoutMs: 120_000 })
    if (exitCode !== 0)
      throw new InputError(`Its test_patch does not apply to base_commit: ${output.trim().slice(0, 300)}`)
    for (const { path } of copy.changes().filter(({ kind }) => kind !== 'deleted')) {
      const stats = lstatSync(join(copy.root, path))
      if (stats.isFile())
        files.set(path, { bytes: readFileSync(join(copy.root, path)), executable: (stats.mode & 0o100) !== 0 })
    }
    return files
  } finally {
    copy.dispose()
    template.dispose()
  }
}
