import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { CappedOutput } from './capped-output.js'
import { pickEnvironment, runProcess, whyNoSandbox, type Command, type ProcessOptions } from '../index.js'

const modes = (await whyNoSandbox()) === undefined ? (['off', 'require'] as const) : (['off'] as const)

const HEARTBEAT = 'while :; do echo . >> beat; sleep 0.01; done'
const AWAIT_BEAT = 'until [ -s beat ]; do sleep 0.01; done'

async function expectStopped(folder: string) {
  const beats = () => readFileSync(join(folder, 'beat')).length
  await new Promise((done) => setTimeout(done, 40))
  const before = beats()
  await new Promise((done) => setTimeout(done, 100))
  expect(beats()).toBe(before)
}

describe.each(modes)('with the sandbox %s', (mode) => {
  const run = (command: Command, options: Partial<ProcessOptions> = {}) =>
    runProcess(command, { cwd: scratchFolder(), timeoutMs: 60_000, sandbox: { mode }, ...options })

  test('gives the streams, the exit code and the isolation', async () => {
    expect(await run('cat; echo err >&2; exit 1', { stdin: 'in é\n' })).toMatchObject({
      stdout: 'in é\n',
      stderr: 'err\n',
      exitCode: 1,
      timedOut: false,
      truncated: false,
      isolation: mode === 'off' ? 'unconfined' : 'bubblewrap',
    })
  })

  test('passes arguments untouched, and survives input that nobody reads', async () => {
    const { stdout } = await run(['printf', '%s', '$HOME; *'], { stdin: 'x'.repeat(1 << 20) })
    expect(stdout).toBe('$HOME; *')
  })

  test('hands on no variable that was not asked for', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'sk-not-for-children')
    vi.stubEnv('WANTED', 'yes')
    onTestFinished(() => void vi.unstubAllEnvs())
    const { stdout } = await run('env', { env: pickEnvironment(['WANTED', 'UNSET']) })
    expect(stdout).toContain('WANTED=yes')
    expect(stdout).not.toMatch(/sk-not-for-children|UNSET/)
  })

  test('a command that cannot start is a fault', async () => {
    const fault = { name: 'Fault', kind: 'spawn', message: expect.stringContaining('no-such-program') }
    await expect(run(['no-such-program'])).rejects.toMatchObject(fault)
    await expect(run('cd . && no-such-program', { mustStart: true })).rejects.toMatchObject(fault)
    await expect(run('true', { cwd: join(scratchFolder(), 'gone') })).rejects.toThrow('gone does not exist')
  })

  test('a command that started is no fault, whatever it then fails to find', async () => {
    expect(await run('no-such-program')).toMatchObject({ exitCode: 127 })
    expect(await run('sh -c no-such-program', { mustStart: true })).toMatchObject({ exitCode: 127 })
  })

  test('a timeout ends a command that ignores signals', async () => {
    expect(await run('trap "" TERM INT; sleep 600', { timeoutMs: 50 })).toMatchObject({
      timedOut: true,
      exitCode: null,
    })
  })

  test('an abort ends the whole tree and rejects with its reason', async () => {
    const cwd = scratchFolder()
    const controller = new AbortController()
    const running = run(`(${HEARTBEAT}) & wait`, { cwd, signal: controller.signal })
    await vi.waitUntil(() => existsSync(join(cwd, 'beat')), 30_000)
    controller.abort(new Error('enough'))
    await expect(running).rejects.toThrow('enough')
    await expectStopped(cwd)
  })

  test.runIf(process.platform === 'linux')(
    'what a command leaves behind ends with it, even in a new session',
    async () => {
      const cwd = scratchFolder()
      expect(await run(`setsid sh -c '${HEARTBEAT}' & ${AWAIT_BEAT}`, { cwd })).toMatchObject({ exitCode: 0 })
      await expectStopped(cwd)
    },
  )

  test('a flood keeps its head and its tail', async () => {
    const result = await run('echo first; head -c 20000000 /dev/zero; echo last', { maxOutputBytes: 100 })
    expect(result.stdout).toMatch(/^first\n\0{44}\n\[… 19999911 bytes left out …\]\n\0{45}last\n$/)
    expect(result.truncated).toBe(true)
  })
})

test('the cap does not depend on how the output was cut into chunks', () => {
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[a-z]{0,30}$/)), fc.nat(40), (chunks, limit) => {
      const output = new CappedOutput(limit)
      for (const chunk of chunks) output.add(Buffer.from(chunk))
      const all = chunks.join('')
      const [head, tail] = [all.slice(0, Math.ceil(limit / 2)), all.slice(all.length - Math.floor(limit / 2))]
      expect(output.text()).toBe(
        all.length <= limit ? all : `${head}\n[… ${all.length - limit} bytes left out …]\n${tail}`,
      )
    }),
    { seed: 1 },
  )
})
