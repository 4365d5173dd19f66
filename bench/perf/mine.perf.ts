import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { mineTasks, plantTasks } from '../tasks/index.js'
import { markdownTable } from '../text/index.js'
import { git, makeScratch, removeTree } from '../workspace/index.js'
import type { Benchmark } from './main.js'
import { sized } from './size.js'

const TASKS = sized(20)
const PAIRS = 2 * TASKS + 1
const TESTS_PER_PAIR = 4

const pairOf = (n: number): string => `function step${n}(value, limit) {
  const moved${n} = value * ${n + 3} - limit
  if (moved${n} > limit) return moved${n} + value
  return moved${n} - value
}

exports.walk${n} = function walk${n}(values, limit) {
  let total${n} = 0
  for (const value of values) total${n} += step${n}(value, limit)
  return total${n}
}
`

function testsOf(n: number): string[] {
  return Array.from({ length: TESTS_PER_PAIR }, (_, index) => {
    const [value, moved] = [index + 3, (index + 3) * (n + 3) - 2]
    return `test('walk${n} of ${value}', () => {\n  equal(lib.walk${n}([${value}], 2), ${moved + value})\n})\n`
  })
}

/** Each commit adds two functions and their tests. Each test that starts adds a byte to `log`. */
async function makeProject(cwd: string, log: string): Promise<void> {
  const head = `const { beforeEach, test } = require('node:test')
const { equal } = require('node:assert/strict')
const lib = require('./lib.js')
beforeEach(() => require('node:fs').appendFileSync(${JSON.stringify(log)}, '.'))
`
  mkdirSync(cwd)
  await git(['init', '--quiet'], { cwd })
  for (let length = 1; length <= PAIRS; length++) {
    const numbers = Array.from({ length }, (_, n) => n)
    writeFileSync(join(cwd, 'lib.js'), numbers.map(pairOf).join('\n'))
    writeFileSync(join(cwd, 'lib.test.js'), [head, ...numbers.flatMap(testsOf)].join('\n'))
    await git(['add', '--all'], { cwd })
    await git(['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Add a walk'], { cwd })
  }
}

/** The tests count themselves, so the figure does not rest on what the miner says of its own work. */
export const run: Benchmark = async () => {
  const scratch = makeScratch('mine')
  const [repo, log] = [join(scratch, 'repo'), join(scratch, 'log')]
  const shared = {
    repo,
    out: join(scratch, 'out'),
    test: 'node --test',
    limit: TASKS,
    timeout: 120,
    sandbox: 'off',
  } as const
  // Older commits have fewer tests, so history is held to the mean size of its suites.
  const kinds = [
    ['bug, size 1', 1.5, PAIRS, () => plantTasks({ ...shared, kind: 'bug', size: 1, seed: 1 })],
    ['bug, size 3', 1.5, PAIRS, () => plantTasks({ ...shared, kind: 'bug', size: 3, seed: 1 })],
    ['rebuild, size 2', 1.5, PAIRS, () => plantTasks({ ...shared, kind: 'rebuild', size: 2, seed: 1 })],
    ['history', 2.5, PAIRS - (TASKS - 1) / 2, () => mineTasks({ ...shared, maxCommits: PAIRS, revertHunks: false })],
  ] as const
  try {
    await makeProject(repo, log)
    const rows = []
    for (const [kind, target, pairs, mine] of kinds) {
      writeFileSync(log, '')
      const { tasks } = await mine()
      if (tasks.length < TASKS) throw new Error(`${kind} gave only ${tasks.length} of ${TASKS} tasks.`)
      const runs = statSync(log).size / (pairs * TESTS_PER_PAIR) / TASKS
      rows.push([kind, TASKS, runs.toFixed(2), target, runs <= target ? 'met' : 'MISSED'])
    }
    return markdownTable(['Kind', 'Tasks', 'Runs of the whole suite per task', 'Target', ''], rows)
  } finally {
    removeTree(scratch)
  }
}
