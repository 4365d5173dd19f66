import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { parse } from 'smol-toml'
import { afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { stringify } from 'yaml'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { makeScratch, scanTree } from '../../workspace/index.js'
import { loadTasks } from '../format/load.js'
import { importHarbor } from '../import/harbor/harbor.js'
import { exportTasks } from './export.js'

afterEach(() => void vi.unstubAllEnvs())

const HIDDEN_TEST = `require('node:test')('adds quokkas', () => require('node:assert').equal(require('./sum.js')(1, 2), 3))`
const RIGHT = 'module.exports = (a, b) => a + b\n'

let repo, right, patches

// A planted bug: the commit is right, and the fixture's patch breaks it.
beforeAll(() => {
  repo = scratchRepository(makeScratch('test'))
  right = repo.commit('Start', { 'sum.js': RIGHT })
  const broken = repo.commit('Break', { 'sum.js': 'module.exports = (a, b) => a - b\n' })
  patches = {
    'solutions/fixture.patch': `${repo.git('diff', right, broken)}\n`,
    'solutions/reference.patch': `${repo.git('diff', broken, right)}\n`,
  }
})

function benchWith(oracle = {}, fields = {}) {
  const run = 'node --test-reporter=junit --test-reporter-destination={junit} sum.test.js'
  const task = {
    id: 'sum',
    fixture: { repo: repo.root, commit: right, patch: 'solutions/fixture.patch' },
    messy_request: 'The sum is wrong.',
    ...fields,
    oracle: {
      must_change: ['sum.js'],
      hidden_files: 'checks',
      reference: 'solutions/reference.patch',
      checks: [{ run, tests: ['adds quokkas'] }],
      ...oracle,
    },
  }
  const bench = makeScratch('test')
  writeFiles(bench, { 'tasks/sum.yaml': stringify(task), 'checks/sum.test.js.hidden': HIDDEN_TEST, ...patches })
  return bench
}

async function exported(bench, out = makeScratch('test')) {
  const { skipped } = await exportTasks(loadTasks(bench), { out, sandbox: 'off' })
  return { folder: join(out, 'sum'), reason: skipped[0]?.reason }
}

describe('an exported task', () => {
  let folder
  beforeAll(async () => {
    ;({ folder } = await exported(benchWith({ allow_hosts: ['a.org:443', 'localhost:5432'] }, { timeout: 90 })))
  })

  test('shows the agent neither the hidden tests nor the answer', async () => {
    const environment = join(folder, 'environment')
    const files = [...scanTree(environment)].filter(([, { kind }]) => kind === 'file')
    const { stdout: history } =
      await execa`git --git-dir ${environment}/intentbench/history cat-file --batch --batch-all-objects`
    const seen = [history, ...files.map(([path]) => readFileSync(join(environment, path), 'utf8'))].join('\n')
    expect(history).toContain('a - b')
    expect(seen).not.toMatch(/quokka|a \+ b/)
  })

  test('is graded in a container of its own', () => {
    expect(parse(readFileSync(join(folder, 'task.toml'), 'utf8')).verifier.environment_mode).toBe('separate')
  })

  test('can be imported', async () => {
    const out = scratchFolder()
    await importHarbor(folder, { out, timeout: 1 })
    expect(loadTasks(out)).toMatchObject([
      {
        messy_request: 'The sum is wrong.\n',
        timeout: 90,
        oracle: { allow_hosts: ['a.org'], verifier: { separate: {} } },
      },
    ])
  })

  test.each([
    [{ 'sum.js': RIGHT }, /^1 Passed\.$/],
    [{ 'sum.test.js': '' }, /^0 .*failed: "adds quokkas"/],
    [{ 'sum.js': 'process.exit(0)' }, /^0 Tampering/],
    [{ 'sum.js': RIGHT, a: '' }, /^0 1 unintended change: a\.$/],
  ])('grades %j as a trial does, with nothing of intentbench installed', async (files, grade) => {
    const [start, file] = [join(folder, 'environment/intentbench/repo'), join(folder, 'tests/bench/tasks/local.yaml')]
    writeFileSync(
      file,
      readFileSync(join(dirname(file), 'task.yaml'), 'utf8').replace('fixture: /app', `fixture: ${start}`),
    )
    onTestFinished(() => rmSync(file))
    const [work, logs] = [scratchFolder(), scratchFolder({ 'reward.json': '{"reward": 1}' })]
    cpSync(start, work, { recursive: true })
    writeFiles(work, files)
    await execa`tar -C ${work} -cf ${logs}/work.tar .`
    const { stdout } = await execa`node ${folder}/tests/grader/grader.cjs ${file} ${logs}/work.tar ${logs}`
    expect(existsSync(join(logs, 'reward.json'))).toBe(false)
    expect(`${readFileSync(join(logs, 'reward.txt'), 'utf8').trim()} ${stdout.split('\n').at(-1)}`).toMatch(grade)
  })
})

test('a second export replaces its own files, and none that the user has edited', async () => {
  const [bench, out] = [benchWith(), scratchFolder({ 'sum/notes.md': 'mine' })]
  const { folder } = await exported(bench, out)
  writeFiles(bench, { 'checks/sum.test.js.hidden': 'newer' })
  await exported(bench, out)
  expect(
    ['notes.md', 'tests/bench/checks/sum.test.js.hidden'].map((path) => readFileSync(join(folder, path), 'utf8')),
  ).toEqual(['mine', 'newer'])
  writeFiles(folder, { 'environment/Dockerfile': 'FROM mine' })
  await expect(exported(bench, out)).rejects.toThrow('Dockerfile: intentbench did not write this')
})

test('a task that would carry a key is skipped', async () => {
  vi.stubEnv('SHOP_API_KEY', 'q7Zr2mXv9Lp4w8Ys')
  const keyed = await exported(benchWith({ checks: ['KEY=q7Zr2mXv9Lp4w8Ys true'] }))
  expect(keyed.reason).toContain('would hold a key')
  expect(existsSync(keyed.folder)).toBe(false)
})

test('a task that would carry a path of this machine is skipped', async () => {
  const placed = await exported(benchWith({ checks: [`node ${import.meta.filename}`] }))
  expect(placed.reason).toContain('a path of this machine')
})

test('private settings beside the checks and the solution stay behind', async () => {
  const bench = benchWith({ checks: ['sh {BENCH}/tools/run.sh {BENCH}/tools'], reference: 'answer/solve.sh' })
  const own = ['tools/.env.local', 'tools/.npmrc', 'answer/.env', 'answer/.netrc', 'answer/.git/config']
  writeFiles(bench, { '.gitignore': '.env*\n.npmrc\n.netrc\n', 'tools/run.sh': '', 'answer/solve.sh': '' })
  writeFiles(bench, Object.fromEntries(own.map((path) => [path, 'private'])))
  const { folder } = await exported(bench)
  const paths = [...scanTree(folder).keys()].filter((path) => /^(?:solution|tests\/bench\/tools)\//.test(path))
  expect(paths.toSorted()).toEqual(['solution/reference.sh', 'solution/solve.sh', 'tests/bench/tools/run.sh'])
})
