import fs, { statfsSync, writeFileSync } from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import { Copy } from '../workspace/copy/copy.js'

async function attempt(arm, oracle = {}) {
  const rig = await testRig({ tasks: sumBench({ oracle }), arms: { agent: arm } })
  return rig.run('sum', 'agent')
}

/** From now on the disk has this much room. */
function setRoom(bytes) {
  const room = Object.assign(statfsSync('.'), { bsize: 1, blocks: 1e9, bfree: bytes, bavail: bytes, files: 0 })
  // Test files share their modules, so vi.mock would miss those that are loaded already.
  const spy = vi.spyOn(fs, 'statfsSync').mockReturnValue(room)
  syncBuiltinESMExports()
  onTestFinished(() => {
    spy.mockRestore()
    syncBuiltinESMExports()
  })
}

describe('a command that exits non-zero', () => {
  test.each(['>&2', ''])('and changed nothing is errored, with its last words (echo %s)', async (stream) => {
    const record = await attempt({ command: `echo '401 Incorrect API key' ${stream}; exit 1` })
    expect(record).toMatchObject({ status: 'errored', fault: 'spawn' })
    expect(record.reason).toContain('exited 1 (401 Incorrect API key)')
  })

  test('after a wrong change has failed', async () => {
    expect((await attempt({ command: 'echo > src/sum.js; exit 1' })).status).toBe('failed')
  })
})

describe('an agent gets no error from', () => {
  const NEST = `const fs = require('fs'); for (let i = 0; i < 30; i++) { fs.mkdirSync('d'.repeat(200)); process.chdir('d'.repeat(200)) }; fs.writeFileSync('conftest.py', '')`

  test.each(['test', 'src', '.git'])('an over-long path under %s', async (folder) => {
    const record = await attempt({ command: `cd ${folder}; node -e "${NEST}"` })
    expect(record).toMatchObject({ status: 'failed', metrics: { checksPass: 0 } })
  })

  test('any tree that cannot be measured, where an untouched one can', async () => {
    const reset = vi.spyOn(Copy.prototype, 'resetIgnored').mockRejectedValueOnce(new Error('ELOOP'))
    onTestFinished(() => reset.mockRestore())
    expect(await attempt({ command: FIX })).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('cannot be measured'),
    })
  })

  test('saying that the disk is full', async () => {
    const command = `echo 'echo No space left on device >&2; exit 1' > src/run.sh`
    expect((await attempt({ command }, { checks: ['sh src/run.sh'] })).status).toBe('failed')
  })

  test('filling the disk', async () => {
    setRoom(4_000_000)
    const agent = ({ folder }) => {
      writeFileSync(`${folder}/src/filler`, Buffer.alloc(4_000_000))
      setRoom(0)
      throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' })
    }
    expect(await attempt({ agent })).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('filled the disk'),
    })
  })
})

test('a trial that meets a disk which something else filled is errored', async () => {
  expect(await attempt({ agent: () => setRoom(0) })).toMatchObject({ status: 'errored', fault: 'disk' })
})

test('an empty diff is not sent to the judge, and earns nothing', async () => {
  const lenient = vi.fn(() => JSON.stringify({ line1: { met: true, reason: '' }, line2: { met: true, reason: '' } }))
  const arms = { idle: { command: 'true' }, busy: { command: FIX } }
  const rig = await testRig({ tasks: sumBench(), arms, judgeModel: 'judge' }, { script: lenient })
  expect((await rig.run('sum', 'idle')).metrics['intentAccuracy']).toBe(0)
  expect(lenient).not.toHaveBeenCalled()
  expect((await rig.run('sum', 'busy')).metrics['intentAccuracy']).toBe(1)
})
