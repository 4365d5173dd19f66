import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder } from '../../testing/scratch.js'
import { mineTasks } from './mine.js'
import { plantTasks } from './planted/plant.js'

/** Like jest-junit, it names a suite after the first test that is left in it. Its own name is not that of a test. */
const RUNNER = `const { appendFileSync, writeFileSync } = require('node:fs')
const cases = []
global.it = (name, body) => {
  try { body(); cases.push([name, '']) } catch { cases.push([name, '<failure message="not so"/>']); process.exitCode = 1 }
}
require('./lib.test.js')
const xml = cases.map(([name, failure]) => '<testcase name="' + name + '">' + failure + '</testcase>').join('')
writeFileSync(process.argv[2], '<testsuite name="of ' + cases[0][0] + '">' + xml + '</testsuite>')
appendFileSync(process.argv[3], String(cases.length))`
const ONE = "const lib = require('./lib.js')\nconst { equal } = require('node:assert')\nit('loads', () => {})\n"

function project(moreTests = '') {
  const repo = scratchRepository()
  repo.commit('Start', { 'run.js': RUNNER, 'lib.js': '', 'lib.test.js': ONE })
  repo.commit('Add next', {
    'lib.js': 'exports.next = function next(n) {\n  return n + 1\n}\n',
    'lib.test.js': `${ONE}it('counts', () => equal(lib.next(1), 2))\n${moreTests}`,
  })
  const out = scratchFolder()
  const log = join(out, 'log')
  const line = `node run.js {junit} ${log}`
  return { log, options: { repo: repo.root, out, test: line, limit: 1, timeout: 60, sandbox: 'off' } }
}

test("a commit's own tests run first and alone, even if that changes their ids", async () => {
  const { log, options } = project()
  expect(await mineTasks({ ...options, maxCommits: 1 })).toMatchObject({ tasks: [{ fixedTests: 1 }], dropped: [] })
  // HEAD, the new test on each side, and the whole suite on each side.
  expect(readFileSync(log, 'utf8')).toBe('21122')
}, 120_000)

test('a test that catches a planted fault alone is known under its id in the whole suite', async () => {
  const { options } = project("it('counts on', () => equal(lib.next(5), 6))\n")
  const planted = await plantTasks({ ...options, kind: 'bug', size: 1, seed: 1 })
  expect(planted).toMatchObject({ tasks: [{ fixedTests: 2 }], dropped: [] })
}, 120_000)
