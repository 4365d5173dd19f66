import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { packagePath } from '../bench/files/package.js'
import { cleanEnv } from '../bench/testing/cli.js'
import { startedTrials } from '../bench/testing/sample-suite.js'
import { scratchFolder, writeFiles } from '../bench/testing/scratch.js'

const suite = (name) => `
import { appendFileSync } from 'node:fs'
import { experiment } from 'intentbench'
experiment('${name}', {
  tasks: [{ id: 'a' }, { id: 'b' }, { id: 'c' }],
  arms: { only: (task, trial) => {
    appendFileSync('ran.log', '${name} ' + task.id + '\\n')
    trial.spend('agent', { tokens: 100, costUsd: 1 })
  } },
  score: () => ({ passed: true }),
})`

test("under the user's own vitest, suites in two processes share one budget, and the run resumes", async () => {
  const cwd = scratchFolder({ 'one.suite.ts': suite('one'), 'two.suite.ts': suite('two') })
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(packagePath(), join(cwd, 'node_modules/intentbench'))
  const runWithin = (budgetTokens) => {
    const reporter = ['intentbench/reporter', { budgetTokens, resume: true, gates: { minPassRate: 1 } }]
    const config = { test: { include: ['*.suite.ts'], maxWorkers: 2, reporters: [reporter] } }
    writeFiles(cwd, { 'vitest.config.mjs': `export default ${JSON.stringify(config)}` })
    const vitest = packagePath('node_modules/vitest/vitest.mjs')
    return execa(process.execPath, [vitest, 'run'], { cwd, env: cleanEnv(), extendEnv: false, reject: false })
  }
  expect((await runWithin(400)).exitCode).not.toBe(0)
  expect(startedTrials(cwd)).toHaveLength(4)
  expect(readFileSync(join(cwd, 'results/results.md'), 'utf8')).toMatch(/^PARTIAL/m)

  expect(await runWithin(600)).toMatchObject({ exitCode: 0 })
  expect(new Set(startedTrials(cwd)).size).toBe(6)
  expect(startedTrials(cwd)).toHaveLength(6)
})

test('running one trial again leaves the full report, and writes its own beside it', async () => {
  const cwd = scratchFolder({
    'one.suite.ts': suite('one'),
    'rerun.mjs': `
      import { createVitest } from ${JSON.stringify(packagePath('node_modules/vitest/dist/node.js'))}
      const vitest = await createVitest('test', { watch: false, include: ['*.suite.ts'], reporters: ['intentbench/reporter'] })
      const [module] = (await vitest.start()).testModules
      await vitest.rerunTestSpecifications([[...module.children.allTests()][0].toTestSpecification()])
      await vitest.close()`,
  })
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(packagePath(), join(cwd, 'node_modules/intentbench'))
  await execa(process.execPath, ['rerun.mjs'], { cwd, env: cleanEnv(), extendEnv: false })
  const trialsIn = (folder) => JSON.parse(readFileSync(join(cwd, folder, 'results.raw.json'), 'utf8')).records.length
  expect([trialsIn('results'), trialsIn('results/again')]).toEqual([3, 1])
})
