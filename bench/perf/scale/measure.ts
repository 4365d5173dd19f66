import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { sum } from '../../stats/index.js'
import { startStub, type StubOptions } from '../../testing/stub-server.js'
import { makeScratch, removeTree } from '../../workspace/index.js'
import type { Contender } from './contenders.js'

export interface Measurement {
  seconds: number
  /** The peaks of its Node processes, added up. */
  megabytes: number
}

const PEAK_PROBE = `if (require('node:worker_threads').isMainThread) process.on('exit', () =>
  require('node:fs').appendFileSync(__dirname + '/peaks', process.resourceUsage().maxRSS + '\\n'))`

/** Times one contender from the start of its process to its end. Throws unless it made every call and ended well. */
export async function measure(
  contender: Contender,
  trials: number,
  modules: string,
  reply: NonNullable<StubOptions['reply']> = () => 'ok',
): Promise<Measurement | undefined> {
  let calls = 0
  const stub = await startStub({ record: false, reply: (body) => reply(body, calls++) })
  const folder = makeScratch('scale')
  try {
    const setup = contender.setUp(trials, stub.url)
    if (!setup) return undefined
    for (const [name, text] of Object.entries({ ...setup.files, 'probe.cjs': PEAK_PROBE }))
      writeFileSync(join(folder, name), text)
    mkdirSync(join(folder, 'node_modules'))
    for (const name of ['vitest', 'vitest-evals']) {
      if (existsSync(join(modules, name))) symlinkSync(join(modules, name), join(folder, 'node_modules', name))
    }
    const env = {
      ...stub.env,
      PATH: process.env['PATH'],
      HOME: folder,
      NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'probe.cjs'))}`,
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
    }
    const { durationMs } = await execa(process.execPath, setup.args, {
      cwd: folder,
      env,
      extendEnv: false,
      stdin: 'ignore',
      stdout: 'ignore',
    })
    if (calls !== trials) throw new Error(`${contender.name} made ${calls} calls for ${trials} trials.`)
    const peaks = readFileSync(join(folder, 'peaks'), 'utf8').trim().split('\n')
    return { seconds: durationMs / 1000, megabytes: sum(peaks.map(Number)) / 1024 }
  } finally {
    await stub.close()
    removeTree(folder)
  }
}
