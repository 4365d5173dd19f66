import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { makeScratch, pickEnvironment, type Command, type RunOptions } from '../index.js'
import { listeningPorts } from '../network/hosts.js'
import { SharedNetwork } from '../network/shared-network.js'
import { runIn } from '../process/process.js'
import { backends } from './backends.js'
import { whyUnusable } from './canary.js'
import type { Capabilities } from './sandbox.js'

type Run = (command: Command, options?: Partial<RunOptions>) => ReturnType<typeof runIn>

const HEARTBEAT = 'while :; do echo . >> beat; sleep 0.01; done'
const AWAIT_BEAT = 'until [ -s beat ]; do sleep 0.01; done'

async function expectStopped(folder: string) {
  const beats = () => readFileSync(join(folder, 'beat')).length
  await new Promise((done) => setTimeout(done, 40))
  const before = beats()
  await new Promise((done) => setTimeout(done, 100))
  expect(beats()).toBe(before)
}

/** A port on which this test listens, outside the sandbox. */
async function listeningPort() {
  const server = createServer(({ url }, answer) => answer.end(`served ${url}`)).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  return (server.address() as AddressInfo).port
}

const fetchFrom = (port: number) =>
  `http.get('http://localhost:${port}', (reply) => reply.on('data', (text) => console.log('%s', text)))`

const connectTo = (port: number | string) =>
  `net.connect(${port}, '127.0.0.1', function () { console.log('reached'); this.destroy() }).on('error', () => console.log('refused'))`

function everyBackend(run: Run, name: string) {
  test('gives the streams, the exit code and the isolation', async () => {
    expect(await run('cat; echo err >&2; exit 1', { stdin: 'in é\n' })).toMatchObject({
      stdout: 'in é\n',
      stderr: 'err\n',
      exitCode: 1,
      timedOut: false,
      truncated: false,
      isolation: name,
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

  test('the working folder and TMPDIR can be written', async () => {
    const cwd = scratchFolder()
    await run('file=$(mktemp) && echo kept > "$file" && mv "$file" note', { cwd })
    expect(readFileSync(join(cwd, 'note'), 'utf8')).toBe('kept\n')
  })

  test('a server that must not be root can still write, and is reached on a shared network', async () => {
    const sharedNetwork = new SharedNetwork(listeningPorts())
    const serve = `fs.writeFileSync('data', ''); net.createServer().listen(0, '127.0.0.1', function () { console.log(this.address().port + ' ' + process.getuid()) })`
    const said = await new Promise<string>((heard, fail) => {
      const onStart = (_, kill) => onTestFinished(() => (kill(), sharedNetwork.close()))
      const options = {
        sharedNetwork,
        network: false,
        notRoot: true,
        onStart,
        onStdout: (chunk) => heard(String(chunk).trim()),
      }
      run([process.execPath, '-e', serve], options).then(({ stderr }) => fail(new Error(stderr)), fail)
    })
    const [port, user] = said.split(' ')
    expect(user).not.toBe('0')
    expect((await run([process.execPath, '-e', connectTo(port)], { sharedNetwork, network: false })).stdout).toBe(
      'reached\n',
    )
  })

  test('with `network`, a server outside is reached', async () => {
    expect((await run(['node', '-e', connectTo(await listeningPort())], { network: true })).stdout).toBe('reached\n')
  })
}

function confinesFiles(run: Run) {
  test.runIf(process.platform === 'linux')('a process that hides its origin still ends with the command', async () => {
    const hiding = `(setsid env -i PATH="$PATH" sh -c '${HEARTBEAT}' &); ${AWAIT_BEAT}`
    const [ended, aborted, controller] = [scratchFolder(), scratchFolder(), new AbortController()]
    const running = run(`${hiding}; sleep 600`, { cwd: aborted, signal: controller.signal }).catch(() => {})
    await run(hiding, { cwd: ended })
    await vi.waitUntil(() => existsSync(join(aborted, 'beat')), 30_000)
    controller.abort()
    await running
    await Promise.all([ended, aborted].map(expectStopped))
  })

  test("a file outside is not reached through a hard link, or through another process's view", async () => {
    const outside = scratchFolder({ file: 'secret' })
    const other = spawn('sleep', ['600'], { cwd: outside, env: { PATH: process.env['PATH'], KEY: 'secret' } })
    onTestFinished(() => void other.kill())
    const { stdout } = await run(
      `ln ${outside}/file mine; cat mine; cd /proc/${other.pid} && cat cwd/file root${outside}/file environ`,
    )
    expect(stdout).not.toContain('secret')
  })

  test('a command gets plain streams and signals, and no other descriptor', async () => {
    const { stdout, stderr } = await run(
      'yes | head -1; for fd in 3 4 5; do (echo >&$fd) 2>/dev/null && echo $fd; done',
    )
    expect([stdout, stderr]).toEqual(['y\n', ''])
  })

  test('the names in a hidden folder cannot be listed', async () => {
    const bench = scratchFolder({ 'solutions/secret': '' })
    const { stdout } = await run(`ls ${bench}/solutions`, { readOnly: [bench], hidden: [join(bench, 'solutions')] })
    expect(stdout).toBe('')
  })

  test('home can be written, and shows those of its files that can be read', async () => {
    const HOME = scratchFolder({ '.config/tool/settings': 'found' })
    const line = 'cat ~/.config/tool/settings; touch ~/.config/new && echo'
    expect((await run(line, { env: { HOME }, readOnly: [join(HOME, '.config/tool')] })).stdout).toBe('found\n')
  })

  test("a program in the working folder cannot stand in for the backend's own", async () => {
    const cwd = scratchFolder()
    for (const name of ['bwrap', 'nsenter']) writeFileSync(join(cwd, name), '#!/bin/sh\necho planted', { mode: 0o755 })
    const options = { cwd, env: { PATH: `${cwd}:${process.env['PATH']}` }, allowHosts: ['model.test'] }
    expect((await run('echo confined', options)).stdout).toBe('confined\n')
  })

  test('only what is listed can be read, and only what is writable can be written', async () => {
    const [unlisted, shown, open] = ['a', 'b', 'c'].map((text) => scratchFolder({ file: text }))
    const line = [unlisted, shown, open].map((folder) => `cat ${folder}/file; echo new > ${folder}/file`).join('; ')
    expect((await run(line, { readOnly: [shown], writable: [open] })).stdout).toBe('bc')
    expect([unlisted, shown, open].map((folder) => readFileSync(join(folder, 'file'), 'utf8'))).toEqual([
      'a',
      'b',
      'new\n',
    ])
  })

  test('a link in the working folder gives no access to its target', async () => {
    const [cwd, outside] = [scratchFolder(), scratchFolder({ file: 'secret' })]
    symlinkSync(outside, join(cwd, 'link'))
    expect((await run('cat link/file; rm link/file', { cwd })).stdout).toBe('')
    expect(existsSync(join(outside, 'file'))).toBe(true)
  })

  test("the user's home is neither read nor written", async () => {
    const HOME = scratchFolder({ '.netrc': 'secret' })
    expect((await run(`cat ${HOME}/.netrc; touch ${HOME}/note`, { env: { HOME } })).stdout).toBe('')
    expect(existsSync(join(HOME, 'note'))).toBe(false)
  })

  test('hidden paths cannot be read under any name, but a deeper readable path can', async () => {
    const bench = scratchFolder({ open: '1', answer: '2', 'solutions/a': '3', 'solutions/helpers/b': '4' })
    const alias = join(scratchFolder(), 'alias')
    symlinkSync(bench, alias)
    const { stdout } = await run(
      `for d in ${bench} ${alias}; do cd $d; cat open answer solutions/a solutions/helpers/b; done`,
      {
        readOnly: [bench, alias, join(bench, 'solutions/helpers')],
        hidden: [join(bench, 'solutions'), join(alias, 'answer'), join(bench, 'absent')],
      },
    )
    expect(stdout).toMatch(/^1414?$/)
  })

  test('a script in node_modules comes with the packages around it, but not their caches', async () => {
    const packages = join(
      scratchFolder({
        'node_modules/tool/run': 'cat ${0%/*}/../dep/x ${0%/*}/../.cache/x',
        'node_modules/.cache/x': 'later code',
        'node_modules/dep/x': 'found',
        'node_modules/.bin/other': '',
      }),
      'node_modules',
    )
    const script = join(packages, '.bin/tool')
    symlinkSync('../tool/run', script)
    expect((await run(['sh', script], { readOnly: [script] })).stdout).toBe('found')
  })
}

function mounts(run: Run) {
  test('home and tmp are private, and start empty each time', async () => {
    const HOME = scratchFolder({ '.netrc': 'secret' })
    const line = 'ls -A ~; ls /tmp/note; touch ~/note /tmp/note && echo wrote'
    expect([(await run(line, { env: { HOME } })).stdout, (await run(line, { env: { HOME } })).stdout]).toEqual([
      'wrote\n',
      'wrote\n',
    ])
    expect(existsSync(join(HOME, 'note'))).toBe(false)
  })

  test('a folder appears read-only at another place, with a temporary folder inside it', async () => {
    const [cwd, path] = [scratchFolder(), scratchFolder({ file: 'shared', 'cache/old': '' })]
    const at = join(cwd, 'packages')
    mkdirSync(at)
    const line = 'cd packages; echo new > file; cat file; touch cache/new; ls cache'
    const { stdout } = await run(line, { cwd, readOnly: [{ path, at }], temporary: [join(at, 'cache')] })
    expect(stdout).toBe('sharednew\n')
    expect(existsSync(join(path, 'cache/new'))).toBe(false)
  })
}

function blocksNetwork(run: Run) {
  test('without `network`, a server outside is not reached', async () => {
    expect((await run(['node', '-e', connectTo(await listeningPort())])).stdout).toBe('refused\n')
  })

  test('an allowed port on loopback is reached, and its neighbour is not', async () => {
    const [allowed, other] = [await listeningPort(), await listeningPort()]
    const allowHosts = [`localhost:${allowed}`]
    const script = `${connectTo(other)}.on('close', () => ${fetchFrom(allowed)})`
    expect((await run(['node', '-e', script], { allowHosts })).stdout).toBe('refused\nserved /\n')
  })

  test('what one command was allowed, the next is not', async () => {
    const [first, second] = [await listeningPort(), await listeningPort()]
    await run('true', { allowHosts: [`127.0.0.1:${first}`] })
    expect((await run(['node', '-e', connectTo(first)], { allowHosts: [`127.0.0.1:${second}`] })).stdout).toBe(
      'refused\n',
    )
  })

  test('the proxy serves allowed hosts, and records the others', async () => {
    const [allowed, other] = [await listeningPort(), await listeningPort()]
    const refused: string[] = []
    const curl = (port: number) => ['', '-p'].map((tunnel) => `curl -sf --noproxy '' ${tunnel} 127.0.0.1:${port}/a`)
    const { stdout } = await run([...curl(allowed), ...curl(other)].join('; '), {
      allowHosts: [`127.0.0.1:${allowed}`],
      onRefused: (host) => refused.push(host),
    })
    expect([stdout, refused]).toEqual(['served /aserved /a', [`127.0.0.1:${other}`, `127.0.0.1:${other}`]])
  })

  test('npm is told not to try a closed registry again', async () => {
    expect((await run('echo "$npm_config_fetch_retries"')).stdout).toBe('0\n')
  })

  test('a command reaches a server that it started itself', async () => {
    const script = `const server = net.createServer((socket) => { socket.end(); server.close() })
      server.listen(0, '127.0.0.1', () => ${connectTo('server.address().port')})`
    expect((await run(['node', '-e', script])).stdout).toBe('reached\n')
  })
}

function privatePorts(run: Run) {
  test('a client that knows no proxy reaches an allowed name, and a look-up of another is recorded', async () => {
    // The user's own proxy, which answers for every host itself.
    const outer = createServer().on('connect', ({ url }, socket) => socket.end(`HTTP/1.1 200 OK\r\n\r\nthis is ${url}`))
    onTestFinished(() => void (outer.close(), vi.unstubAllEnvs()))
    await once(outer.listen(0, '127.0.0.1'), 'listening')
    vi.stubEnv('https_proxy', `127.0.0.1:${(outer.address() as AddressInfo).port}`)
    vi.stubEnv('no_proxy', 'localhost')
    const refused = new Set<string>()
    const script = `net.connect(443, 'model.test').pipe(process.stdout); dns.lookup('answers.test', () => {})`
    const { stdout } = await run(['node', '-e', script], {
      allowHosts: ['model.test'],
      onRefused: (host) => refused.add(host),
    })
    expect([stdout, [...refused]]).toEqual(['this is model.test:443', ['answers.test']])
  })

  test('a command can serve and reach a port that is taken outside', async () => {
    const port = await listeningPort()
    const script = `const server = net.createServer((socket) => { socket.end(); server.close() })
      server.listen(${port}, '127.0.0.1', () => ${connectTo(port)})`
    expect((await run(['node', '-e', script])).stdout).toBe('reached\n')
  })
}

function boundsResources(run: Run) {
  test.concurrent.each([
    [
      'memory',
      'node -e "kept = Buffer.alloc(2 ** 27, 1); setInterval(() => {}, 1000)"',
      { memoryBytes: 100 * 2 ** 20 },
      '100 MiB of memory',
    ],
    [
      'processes',
      'for n in 1 2 3 4 5 6 7 8 9; do (setsid sleep 600 &); done; sleep 600',
      { processes: 8 },
      '8 processes',
    ],
    ['disk', 'while :; do head -c 4000000 /dev/zero >> big; sleep 0.1; done', { diskBytes: 2 ** 20 }, '1 MiB of disk'],
  ])('a command that takes too much %s is killed', async (_, line, limits, exceeded) => {
    expect(await run(line, { cwd: makeScratch('test'), limits, timeoutMs: 20_000 })).toMatchObject({
      exceeded,
      timedOut: false,
      exitCode: null,
    })
  })
}

const suites: Record<keyof Capabilities, (run: Run) => void> = {
  confinesFiles,
  mounts,
  blocksNetwork,
  privatePorts,
  boundsResources,
}

for (const sandbox of backends) {
  describe.runIf(!sandbox.capabilities.confinesFiles || (await whyUnusable(sandbox)) === undefined)(
    sandbox.name,
    () => {
      const run: Run = (command, options = {}) =>
        runIn(sandbox, options, command, { timeoutMs: 60_000, ...options, cwd: options.cwd ?? scratchFolder() })

      // Landlock takes a rule for each open port, which is half of its start. The canary tries files with those rules.
      const quickly: Run = (command, options) =>
        run(command, { network: !sandbox.capabilities.privatePorts, ...options })

      everyBackend(quickly, sandbox.name)
      for (const [capability, declared] of Object.entries(sandbox.capabilities))
        if (declared) describe(capability, () => suites[capability](capability === 'blocksNetwork' ? run : quickly))
    },
  )
}
