import { once } from 'node:events'
import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { runProcess, whyNoSandbox, type Command, type Sandbox } from '../index.js'
import { toolchainPaths } from './toolchain.js'

const run = (command: Command, sandbox: Partial<Sandbox> = {}, env = {}) =>
  runProcess(command, { cwd: scratchFolder(), env, timeoutMs: 60_000, sandbox: { mode: 'require', ...sandbox } })

describe.runIf((await whyNoSandbox()) === undefined)('in the sandbox', () => {
  test('only what is mounted can be read, and only what is writable can be written', async () => {
    const [unlisted, shown, open] = ['a', 'b', 'c'].map((text) => scratchFolder({ file: text }))
    const line = [unlisted, shown, open].map((folder) => `cat ${folder}/file; echo new > ${folder}/file`).join('; ')
    expect((await run(line, { readOnly: [shown], writable: [open] })).stdout).toBe('bc')
    expect([unlisted, shown, open].map((folder) => readFileSync(join(folder, 'file'), 'utf8'))).toEqual([
      'a',
      'b',
      'new\n',
    ])
  })

  test('home and tmp are private, and start empty each time', async () => {
    const HOME = scratchFolder({ '.netrc': 'secret' })
    const line = 'ls -A ~; ls /tmp/note; touch ~/note /tmp/note && echo wrote'
    expect([(await run(line, {}, { HOME })).stdout, (await run(line, {}, { HOME })).stdout]).toEqual([
      'wrote\n',
      'wrote\n',
    ])
    expect(existsSync(join(HOME, 'note'))).toBe(false)
  })

  test('hidden paths are masked beneath a mount, under any name, and a deeper mount shows through', async () => {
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
    expect(stdout).toBe('141')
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

  test("without the network there is a loopback, but not the host's", async () => {
    const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const script = `
      const reach = (port) => new Promise((done) => net.connect(port, '127.0.0.1', () => done(true)).on('error', () => done(false)))
      reach(${(server.address() as AddressInfo).port}).then((host) => {
        const own = net.createServer().listen(0, '127.0.0.1', async () => {
          console.log(JSON.stringify({ host, own: await reach(own.address().port) }))
          process.exit()
        })
      })`
    const reached = async (network: boolean) => JSON.parse((await run(['node', '-e', script], { network })).stdout)
    expect(await reached(false)).toEqual({ host: false, own: true })
    expect(await reached(true)).toEqual({ host: true, own: true })
  })
})

test('the toolchain is found wherever it is installed, without the credentials beside it', () => {
  const home = scratchFolder({
    '.nvm/versions/node/v20/bin/node': '',
    '.cargo/bin/cargo': '',
    '.cargo/credentials.toml': '',
    '.local/bin/keep': '',
    'pipx/aider/bin/aider': '',
    'pipx/aider/lib/site.py': '',
  })
  symlinkSync(join(home, 'pipx/aider/bin/aider'), join(home, '.local/bin/aider'))
  const folders = ['.nvm/versions/node/v20/bin', '.cargo/bin', '.local/bin'].map((folder) => join(home, folder))
  const paths = toolchainPaths({ PATH: [...folders, '.', homedir(), '/'].join(':') })
  const own = paths.filter((path) => path.startsWith(home)).map((path) => path.slice(home.length + 1))
  expect(own).toEqual(['.nvm', '.cargo/bin', '.local/bin', 'pipx/aider/bin', 'pipx/aider/lib'])
  expect(paths.filter((path) => ['.', homedir(), '/'].includes(path))).toEqual([])
})
