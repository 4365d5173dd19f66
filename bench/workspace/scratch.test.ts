import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { packagePath } from '../files/package.js'
import { scratchFolder } from '../testing/scratch.js'
import { makeScratch, runProcess } from './index.js'

const workspace = JSON.stringify(packagePath('dist/bench/workspace/index.js'))

/** A process whose worker thread holds a scratch folder and a command that never ends. */
async function startRun() {
  const temp = scratchFolder()
  const cwd = scratchFolder({
    'worker.mjs': `import { makeScratch, runProcess } from ${workspace}
      makeScratch('copy')
      await runProcess('while :; do echo . >> beat; sleep 0.01; done & wait', { cwd: '.', timeoutMs: 60000 })`,
    'main.mjs': `import { Worker } from 'node:worker_threads'
      import { readdirSync } from 'node:fs'
      import { cleanUpWorkspaces } from ${workspace}
      new Worker('./worker.mjs')
      process.on('SIGINT', () => {
        cleanUpWorkspaces()
        process.exit(readdirSync(process.env.TMPDIR).length === 0 ? 130 : 1)
      })`,
  })
  const run = spawn(process.execPath, ['main.mjs'], { cwd, env: { PATH: process.env.PATH, TMPDIR: temp } })
  onTestFinished(() => void run.kill('SIGKILL'))
  // The command may beat before its parent has noted it down.
  const isTracked = () => readdirSync(temp).some((root) => readdirSync(join(temp, root, 'live')).length > 0)
  await vi.waitUntil(() => existsSync(join(cwd, 'beat')) && isTracked(), 30_000)
  return { run, temp, beats: () => readFileSync(join(cwd, 'beat')).length }
}

test.each([
  ['SIGINT', 130],
  ['SIGKILL', null],
] as const)('after %s no child and no copy of a worker thread is left', async (signal, exitCode) => {
  const { run, temp, beats } = await startRun()
  expect(readdirSync(temp)).toHaveLength(1)
  run.kill(signal)
  expect((await once(run, 'exit'))[0]).toBe(exitCode)
  await vi.waitUntil(() => readdirSync(temp).length === 0, 30_000)
  const before = beats()
  await new Promise((done) => setTimeout(done, 100))
  expect(beats()).toBe(before)
})

test('a later run sweeps the folders of dead runs, and only those', async () => {
  const temp = scratchFolder()
  const host = basename(dirname(makeScratch('probe'))).split('-')[1]
  const dead = (await runProcess('echo $$', { cwd: temp, timeoutMs: 60_000 })).stdout.trim()
  const kept = [`intentbench-${host}-${process.pid}-abcdef`, `intentbench-00000000-${dead}-abcdef`, 'intentbench-notes']
  for (const name of [...kept, `intentbench-${host}-${dead}-abcdef`]) mkdirSync(join(temp, name))
  const script = `import(${workspace}).then(({ makeScratch }) => makeScratch('copy'))`
  await runProcess([process.execPath, '-e', script], { cwd: temp, env: { TMPDIR: temp }, timeoutMs: 60_000 })
  expect(readdirSync(temp).toSorted()).toEqual(kept.toSorted())
})
