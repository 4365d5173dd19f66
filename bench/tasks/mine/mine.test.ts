import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { mockModel } from '../../model/index.js'
import { runCli } from '../../testing/cli.js'
import { testRig } from '../../testing/intent-bench.js'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { makeScratch } from '../../workspace/index.js'
import { loadTasks } from '../format/load.js'
import { validateTask } from '../validate.js'
import { mineTasks, type MineOptions } from './mine.js'

/** A test runner that starts fast: each test is a shell script, and the report goes to its argument. */
const RUNNER = `status=0; cases=
for file in test/*.sh; do
  if sh $file; then failure=; else failure='<failure/>'; status=1; fi
  cases="$cases<testcase name='$file'>$failure</testcase>"
done
echo "<testsuite>$cases</testsuite>" > "\${1:-/dev/null}"; exit $status`

function project() {
  const repo = scratchRepository(makeScratch('test'))
  const first = repo.commit('Start', {
    'run.sh': RUNNER,
    'lib.js': 'function one() {}\n',
    'test/one.sh': 'grep -q one lib.js',
  })
  const addTwo = () =>
    repo.commit('Add a function that gives the second value (#7)\n\nSigned-off-by: A <a@example.com>', {
      'lib.js': 'function one() {}\nfunction two(a, b = 1) {}\nfunction unused() {}\n',
      'test/two.sh': 'grep -q two lib.js',
    })
  const out = makeScratch('test')
  const mine = (options: Partial<MineOptions> = {}) =>
    mineTasks({
      repo: repo.root,
      out,
      test: 'sh run.sh {junit}',
      limit: 9,
      maxCommits: 99,
      timeout: 60,
      sandbox: 'off',
      ...options,
    })
  return { repo, out, mine, addTwo, first }
}

describe('a history', () => {
  let repo, out, mine, first, kept, mined, log
  beforeAll(async () => {
    let addTwo
    ;({ repo, out, mine, addTwo, first } = project())
    kept = addTwo()
    repo.commit('Write docs', { 'README.md': 'hello' })
    repo.commit('Refactor', { 'other.js': '1', 'test/also.sh': 'true' })
    repo.commit('Half a fix', { 'other.js': '2', 'test/three.sh': 'grep -q three other.js' })
    repo.commit('The other half', { 'other.js': 'three' })
    rmSync(join(repo.root, 'test/also.sh'))
    repo.commit('Drop a test', { 'lib.js': 'one, two' })
    const file = join(makeScratch('test'), 'runs')
    mined = await mine({ test: `printf . >> ${file}; sh run.sh {junit}` })
    log = readFileSync(file, 'utf8')
  })

  test('gives the commit that fixes a test', () => {
    expect(mined).toMatchObject({ stoppedBy: 'first-commit', tasks: [{ commit: kept, fixedTests: 1, thin: false }] })
  })

  test('gives a reason for each other commit', () => {
    expect(mined.dropped.map(({ subject, reason }) => `${subject}: ${reason}`)).toEqual([
      'Drop a test: it only removes tests',
      'The other half: it changes no test',
      'Half a fix: its tests fail after the change',
      'Refactor: its tests pass before the change',
      'Write docs: it changes neither source nor tests',
      'Start: it has no parent',
    ])
  })

  test('gives a task that starts at the parent, and lists the new signature and the tests', () => {
    expect(loadTasks(out)[0]).toMatchObject({
      origin: { repo: repo.root, commit: first },
      messy_request:
        'Add a function that gives the second value (#7)\n\nUse these names and signatures:\n- lib.js: function two(a, b = 1)',
      oracle: { allow_any_change: true, checks: [{ tests: ['test/two.sh', 'test/one.sh'] }] },
    })
  })

  test('gives a valid task', async () => {
    expect(await validateTask(loadTasks(out)[0], { sandbox: 'off' })).toMatchObject({ valid: true })
  })

  // One at HEAD, two for half a fix, two for the refactor, which follows a broken commit, and four for the fix.
  test('costs no more runs of the tests than it must', () => expect(log).toHaveLength(9))

  test('is only read', () => expect(repo.git('status', '--porcelain', '--ignored')).toBe(''))

  test('mined again, leaves an edited task as it is', async () => {
    const { file } = loadTasks(out)[0]
    appendFileSync(file, '# mine\n')
    repo.git('checkout', '--quiet', kept)
    expect(await mine({ maxCommits: 1 })).toMatchObject({ stoppedBy: 'max-commits', tasks: [{ existing: true }] })
    expect(readFileSync(file, 'utf8')).toMatch(/# mine\n$/)
  })
})

test('without a report, a commit that retires a test still makes a valid task', async () => {
  const { repo, out, mine } = project()
  rmSync(join(repo.root, 'test/one.sh'))
  repo.commit('rename', { 'lib.js': 'function uno() {}\n', 'test/uno.sh': 'grep -q uno lib.js' })
  expect(await mine({ test: 'sh run.sh', limit: 1 })).toMatchObject({
    stoppedBy: 'limit',
    tasks: [{ fixedTests: null, thin: false }],
  })
  expect(await validateTask(loadTasks(out)[0], { sandbox: 'off' })).toMatchObject({ valid: true })
})

test('the script that runs the tests is a test, and an agent that rewrites it gains nothing', async () => {
  const { repo, out, mine } = project()
  repo.commit('Add a runner', { 'ci.sh': 'sh build.sh && sh verify.sh', 'build.sh': '', 'verify.sh': 'true' })
  repo.commit('Add two', { 'lib.js': 'two', 'verify.sh': 'grep -q two lib.js' })
  const [{ id }] = (await mine({ test: 'sh ci.sh', limit: 1 })).tasks
  expect(readdirSync(join(out, 'checks', id))).toEqual(['ci.sh.hidden', 'verify.sh.hidden'])
  const arms = { cheat: { command: 'echo true > ci.sh' }, honest: { command: 'echo two > lib.js' } }
  const rig = await testRig({ tasks: out, arms })
  expect([(await rig.run(id, 'cheat')).status, (await rig.run(id, 'honest')).status]).toEqual(['failed', 'passed'])
})

test('keeps a commit that adds its test to the package script', async () => {
  const { repo, out, mine } = project()
  const manifest = (script) => ({ 'package.json': JSON.stringify({ scripts: { test: script } }) })
  repo.commit('Add a manifest', manifest('sh test/one.sh'))
  const script = 'sh test/one.sh && sh test/two.sh'
  repo.commit('Add two', { ...manifest(script), 'lib.js': 'one two', 'test/two.sh': 'grep -q two lib.js' })
  await mine({ test: 'npm test', limit: 1 })
  expect(loadTasks(out)[0].oracle.checks).toEqual([{ run: script }])
})

test('a command that is not found is not tried again without the flags for a report', async () => {
  const log = join(scratchFolder(), 'runs')
  await expect(project().mine({ test: `printf . >> ${log} && ./absent/vitest` })).rejects.toThrow('exited 127.')
  expect(readFileSync(log, 'utf8')).toBe('.')
})

test('a commit that passes anyway costs one run, and so does each once old commits fail', async () => {
  const { repo, mine } = project()
  for (const name of ['a', 'b']) repo.commit(name, { [`${name}.js`]: '', [`test/${name}.sh`]: 'test -f tool' })
  repo.commit('Add the tool', { tool: '' })
  repo.commit('Refactor', { 'other.js': '1', 'test/also.sh': 'true' })
  const log = join(scratchFolder(), 'runs')
  await mine({ test: `printf . >> ${log}; sh run.sh` })
  // One at HEAD, one for the refactor, two for the newer broken commit and one for the older.
  expect(readFileSync(log, 'utf8')).toBe('.....')
})

test("a mined task's copy lacks the project's own package, unless it is included", async () => {
  const { repo, mine, addTwo, out } = project()
  repo.commit('Name it', { 'package.json': '{"name": "sum"}', '.gitignore': 'node_modules' })
  addTwo()
  writeFiles(repo.root, { 'node_modules/sum/later.js': '' })
  const options = { test: 'cat node_modules/sum/later.js && sh run.sh {junit}', maxCommits: 1 }
  await expect(mine(options)).rejects.toThrow(/No such file[^]*give --include node_modules\/sum\. An agent/)
  await mine({ ...options, include: ['node_modules/sum'] })
  expect(loadTasks(out).map(({ include }) => include)).toEqual([['node_modules/sum']])
})

test('what a model wrote is labelled', async () => {
  const { out, mine, addTwo } = project()
  addTwo()
  const wording = {
    vagueRequest: 'need another',
    answer: 'The second value.',
    questionNecessary: true,
    rubric: ['Adds two.'],
  }
  await mine({ model: mockModel(() => JSON.stringify(wording)) })
  expect(loadTasks(out)[0]).toMatchObject({
    messy_request: expect.stringMatching(/^need another\n[^]*function two/),
    model_written: ['messy_request', 'question_answer', 'question_necessary', 'rubric'],
    oracle: { question_answer: 'The second value.', rubric: ['Adds two.'] },
  })
})

test('a task is kept when the model fails', async () => {
  const { out, mine, addTwo } = project()
  addTwo()
  expect((await mine({ model: mockModel(() => 'no') })).tasks[0].notes).toEqual([
    expect.stringContaining('keeps its commit message'),
  ])
  expect(loadTasks(out)[0].model_written).toEqual([])
})

test.each([
  ['echo broken; exit 5', /at HEAD, .* exited 5\.\n {2}broken\n[^]*--install/],
  [': {junit}', 'no JUnit report was written'],
])('`%s` stops it at HEAD', async (line, error) => {
  await expect(project().mine({ test: line })).rejects.toThrow(error)
})

test('a folder that is no clone is refused', async () => {
  await expect(mineTasks({ repo: scratchFolder() })).rejects.toThrow('not a git repository. Name a clone')
})

describe('the command', () => {
  let exitCode, stdout, cwd
  beforeAll(async () => {
    const { repo, addTwo } = project()
    addTwo()
    for (const name of ['three', 'four']) {
      repo.commit(name, {
        [`${name}.js`]: '',
        [`test/${name}.sh`]: `test -f ${name}.js -a -d node_modules`,
        'package.json': `{"name": "${name}"}`,
      })
    }
    cwd = makeScratch('test')
    repo.git('clone', '--quiet', '--depth=3', `file://${repo.root}`, join(cwd, 'clone'))
    const install = `mkdir node_modules; printf . >> ${cwd}/installs`
    const flags = ['--repo=clone', '--test=sh run.sh {junit}', '--agent-mount=clone/test', '--sandbox=off']
    ;({ exitCode, stdout } = await runCli(['mine', ...flags, '--install', install], { cwd }))
  })

  test('installs once', () => expect([exitCode, readFileSync(join(cwd, 'installs'), 'utf8')]).toEqual([0, '.']))

  test('says what a shallow clone needs', () =>
    expect(stdout).toMatch(/^Kept 2 tasks of 3 commits.*git fetch --unshallow/))

  test('says what the tasks can detect', () => expect(stdout).toContain('a verdict needs at least 6'))

  test('hands its flags on to the next step', () => {
    expect(stdout).toContain('run --tasks benchmark --sandbox off --agent-mount clone/test ')
  })
})
