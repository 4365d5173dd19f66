import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { runIn } from '../process/process.js'
import { whyUnusable } from './canary.js'
import { landlock, openLandlock } from './landlock.js'

const asIf = (overrides) => ({ ...landlock, open: (request) => openLandlock(request, overrides) })

describe.runIf((await whyUnusable(landlock)) === undefined)('Landlock', () => {
  test('a kernel that cannot filter ports is refused', async () => {
    expect(await whyUnusable(asIf({ newestAbi: 3 }))).toBe('it needs Linux 6.7 or later, with Landlock turned on')
  })

  test.each([
    [{ hasControlSockets: true }, 'refused'],
    [{ newestAbi: 4, hasControlSockets: true }, 'refused'],
    [{ newestAbi: 4, hasControlSockets: false }, 'reached'],
  ])('with %o, a socket file outside is %s', async (overrides, expected) => {
    const path = join(scratchFolder(), 's')
    const server = createServer((socket) => socket.end()).listen(path)
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const script = `net.connect('${path}', () => console.log('reached')).on('error', () => console.log('refused'))`
    const { stdout } = await runIn(asIf(overrides), {}, ['node', '-e', script], {
      cwd: scratchFolder(),
      timeoutMs: 60_000,
    })
    expect(stdout).toBe(`${expected}\n`)
  })

  test("the command's NODE_OPTIONS do not reach the launcher, which is not confined", async () => {
    const cwd = scratchFolder({ 'early.cjs': "console.log('loaded')" })
    const env = { NODE_OPTIONS: '--require ./early.cjs' }
    expect((await runIn(landlock, {}, 'echo ran', { cwd, env, timeoutMs: 60_000 })).stdout).toBe('ran\n')
  })
})
