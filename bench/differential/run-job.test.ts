// To the code that runs, a busy machine looks like waiting: time passes, and it gets none of the processor.
import { beforeAll, describe, expect, test } from 'vitest'
import { z } from 'zod'
import { hasPython, python } from '../testing/judge-refactor.js'
import { runProcess } from '../workspace/index.js'
import { runJob, type Column, type Job } from './run-job.js'

const LIMITS = { asInstalled: true, callMs: 100, slowdown: 10, loadMs: 60_000, batchMs: 60_000 }
const LATE = { blocked: 'a call did not return in time' }

/** Each input is how many milliseconds the call waits, or `loop`. */
type JobFor = (callsMs: number, programs: (number | 'loop')[][]) => Job

const script: JobFor = (callsMs, programs) => ({
  ...LIMITS,
  callsMs,
  runtime: 'JavaScript',
  harness: `function observe(_, ms) {
    while (ms === 'loop');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)
    return ms
  }`,
  modules: {},
  programs: programs.map((inputs) => ({ module: { path: '/a.js', code: '', links: {} }, entry: '() => {}', inputs })),
})

const pythonJob: JobFor = (callsMs, programs) => ({
  ...LIMITS,
  callsMs,
  runtime: 'Python',
  interpreter: python,
  harness: `import select
load = lambda *_: None
def observe(_, ms):
    while ms == "loop": pass
    select.select([], [], [], ms / 1000)
    return ms`,
  root: '/',
  programs: programs.map((inputs) => ({ inputs })),
})

function run(job: Job): Promise<Column<unknown>[]> {
  return runJob(job, z.unknown(), (command, given) => runProcess(command, { ...given, cwd: import.meta.dirname }))
}

describe.each([['JavaScript', script] as const, ...(hasPython ? [['Python', pythonJob] as const] : [])])(
  'in %s',
  (_, jobFor) => {
    let columns: Column<unknown>[]
    beforeAll(async () => void (columns = await run(jobFor(60_000, [[150], [60_000], ['loop']]))))

    test('a call that is kept waiting past its limit is answered', () =>
      expect(columns[0]).toEqual({ outcomes: [150] }))

    test('a call that waits for ever is stopped', () => expect(columns[1]).toEqual({ outcomes: [LATE] }))

    test('an endless loop is stopped', () => expect(columns[2]).toEqual({ outcomes: [LATE] }))

    test('waiting does not use up the time of later inputs', async () => {
      const inputs = Array.from({ length: 12 }, () => 60)
      expect(await run(jobFor(600, [inputs]))).toEqual([{ outcomes: inputs }])
    })

    test('an input for which no time is left does not count as a hang', async () => {
      expect(await run(jobFor(0, [['loop', 0]]))).toEqual([
        { outcomes: [LATE, { blocked: 'no time was left to call it' }] },
      ])
    })
  },
)
