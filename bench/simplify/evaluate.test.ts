import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hasPython } from '../testing/judge-refactor.js'
import { scratchFolder, writeFiles } from '../testing/scratch.js'
import { evaluate } from './evaluate.js'
import { oneStepProfile, type OneStepOptions } from './one-step.js'
import { freeze } from './plan/freeze.js'
import { profileSchema } from './profile.js'
import { locate } from './source/locate.js'

// The shell stands in for a test runner where none is needed, since it starts in a millisecond.
const REPORT = `echo '<testsuite><testcase name="a"/></testsuite>' > {junit}`

function repository(files: Record<string, string>) {
  const repo = scratchFolder(files)
  const identity = '-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false'
  execFileSync('sh', ['-c', `git init -q && git add -A && git ${identity} commit -qm first`], { cwd: repo })
  return repo
}

async function oneStep(repo: string, options: OneStepOptions) {
  return evaluate(
    await freeze(
      oneStepProfile({ loadProbe: 'off', coverage: 'off', ...options }),
      await locate({ repo, baseline: 'HEAD' }),
    ),
  )
}

const codesOf = (report) => report.findings.filter(({ effect }) => effect !== 'note').map(({ code }) => code)

test('measures uncommitted and untracked work, but not what git ignores, and warns of tests that load none of it', async () => {
  const repo = repository({ 'a.js': 'one()\ntwo()\nthree()\n', '.gitignore': 'out/\n' })
  writeFiles(repo, { 'a.js': 'one()\n', 'b.js': 'b()', 'out/a.js': 'built()\n' })
  const report = await oneStep(repo, { test: REPORT, loadProbe: 'report' })
  expect(report.deltas['physical_lines']).toMatchObject({ before: 3, after: 2, delta: -1 })
  expect([report.decision, codesOf(report)]).toEqual(['accepted', ['changes_not_loaded']])
})

test('warns when bytes were saved by changing line endings', async () => {
  const repo = repository({ 'a.js': 'one()\r\n', '.gitattributes': '* -text' })
  writeFiles(repo, { 'a.js': 'one()\n' })
  expect(codesOf(await oneStep(repo, { test: REPORT }))).toEqual(['line_endings'])
})

test('warns of edited data that the tests name, and of code that grew out of sight', async () => {
  const repo = repository({
    'a.js': 'one()\n',
    'test/a.js': 'read("../data/want.json")',
    'data/want.json': '1',
    NEWS: '',
  })
  writeFiles(repo, { 'a.js': 'b()\n', 'vendor/b.js': 'b()', 'data/want.json': '2', NEWS: 'Smaller' })
  const { reasons } = await oneStep(repo, { test: REPORT })
  expect(reasons).toEqual([expect.stringMatching(/grew: vendor.b.js.$/), expect.stringMatching(/: data.want.json.$/)])
})

test.each([
  ['exits 0 with no report', 'exit 0', 'candidate_missing'],
  ['hangs', 'sleep 60', 'candidate_unfinished'],
])('a candidate that %s is incomplete', async (_, behaviour, code) => {
  const repo = repository({ 'a.js': 'a()\n', 'step.sh': 'true' })
  writeFiles(repo, { 'step.sh': behaviour })
  const frozen = await freeze(
    oneStepProfile({ test: `. ./st*.sh; ${REPORT}`, timeout: 2, sandbox: 'off', coverage: 'off', loadProbe: 'off' }),
    await locate({ repo, baseline: 'HEAD' }),
  )
  const report = await evaluate(frozen)
  expect([report.decision, codesOf(report)]).toEqual(['incomplete', [code, 'changes_not_verified']])
})

test('a candidate cannot pass by editing the script that runs the tests', async () => {
  const repo = repository({ 'a.js': 'good\n', 'check.sh': `grep -q good a.js && ${REPORT.replace('{junit}', '$1')}` })
  writeFiles(repo, { 'a.js': 'bad\n', 'check.sh': REPORT.replace('{junit}', '$1') })
  const report = await oneStep(repo, { test: 'sh check.sh {junit}' })
  expect([report.decision, report.changes?.tests.modified]).toEqual(['rejected', ['check.sh']])
})

test('deleting a test is no clean reduction, though behaviour is kept', async () => {
  const cases = (...names: string[]) =>
    `<testsuite>${names.map((name) => `<testcase name="${name}"/>`).join('')}</testsuite>`
  const repo = repository({ 'a.js': 'a()\n', 'test/cases.xml': cases('a', 'b') })
  writeFiles(repo, { 'test/cases.xml': cases('a') })
  const report = await oneStep(repo, { test: 'cp test/cases.xml {junit}' })
  expect([report.decision, ...codesOf(report)]).toEqual(['incomplete', 'tests_removed', 'tests_changed'])
  expect(report.checks[0]).toMatchObject({ candidate: { status: 'passed' }, own_tests: { missing: ['b'] } })
})

test('a check that writes into the original tree makes the run invalid', async () => {
  const repo = repository({ 'a.js': 'a()\n' })
  const report = await oneStep(repo, { test: `cd ${repo}*; echo 'b()' >> a.js; ${REPORT}`, sandbox: 'off' })
  expect([report.decision, report.reasons[0]]).toEqual(['invalid', 'The candidate changed after it was planned: a.js.'])
})

test("one package of a monorepo is tested against the copy's sibling, even by its absolute path", async () => {
  const repo = repository({
    '.gitignore': 'node_modules\n',
    'packages/app/index.js': 'app()\n',
    'packages/lib/index.js': 'good\n',
  })
  mkdirSync(join(repo, 'node_modules'))
  symlinkSync('../packages/lib', join(repo, 'node_modules/lib'))
  writeFiles(repo, { 'packages/lib/index.js': 'bad\nbad\n' })
  const command = `test -f index.js && cd ${repo} && grep -q good node_modules/lib/index.js && ${REPORT}`
  const report = await oneStep(join(repo, 'packages/app'), { test: command })
  expect([report.decision, report.deltas['physical_lines']?.delta]).toEqual(['rejected', 0])
})

test.skipIf(!hasPython)('Python imports the copy, where an editable install maps a name to the original', async () => {
  const repo = repository({ 'code/impl/__init__.py': 'VALUE = 1\n', '.gitignore': 'site\n' })
  writeFiles(repo, { 'code/impl/__init__.py': 'VALUE = 2\n' })
  writeFiles(repo, {
    'site/sitecustomize.py': [
      'import importlib.util, sys',
      'class Editable:',
      '    @staticmethod',
      '    def find_spec(name, path=None, target=None):',
      `        return importlib.util.spec_from_file_location(name, "${repo}/code/impl/__init__.py") if name == "pkg" else None`,
      'sys.meta_path.append(Editable)',
    ].join('\n'),
  })
  const command = `PYTHONPATH=$PYTHONPATH:site python3 -c 'import pkg; assert pkg.VALUE == 1' && ${REPORT}`
  expect((await oneStep(repo, { test: command, dependency: ['site'], api: 'off' })).decision).toBe('rejected')
})

test('normalized evidence from an independent check is bound to the tree and the plan', async () => {
  const record = (source: string) =>
    `printf '[{"check_id":"golden","status":"passed","source_hash":"%s","plan_hash":"%s"}]' ${source} $INTENTBENCH_PLAN_HASH > $1`
  const outside = scratchFolder({ 'honest.sh': record('$2'), 'stale.sh': record('abc') })
  const trees = scratchFolder({ 'old/a.py': 'x = 1\n', 'new/a.py': 'x = 1\n' })
  const checks = ['honest', 'stale'].map((id) => ({
    id,
    argv: ['sh', `{resource:${id}.sh}`, '{report}', '{source_hash}'],
    result_format: 'normalized',
    expected_ids: ['golden'],
  }))
  const profile = profileSchema.parse({
    checks,
    evaluator_resources: checks.map(({ id }) => join(outside, `${id}.sh`)),
  })
  const sources = await locate({ baseline: join(trees, 'old'), candidate: join(trees, 'new') })
  const report = await evaluate(await freeze(profile, sources))
  expect(report.checks.map(({ baseline }) => baseline.status)).toEqual(['passed', 'invalid'])
  expect(report.decision).toBe('invalid')
  expect(readFileSync(join(trees, 'new/a.py'), 'utf8')).toBe('x = 1\n')
})
