import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa, type ResultPromise } from 'execa'
import { resultsSchema } from '../experiment/analysis/results.js'
import { recordKey, type TrialRecord } from '../experiment/record.js'
import { readJournal } from '../experiment/store/journal.js'
import { readJson } from '../files/data.js'
import { packagePath } from '../files/package.js'
import { seededRandom } from '../stats/index.js'
import { startStub, type Stub, type StubOptions } from '../testing/stub-server.js'
import { makeScratch, removeTree } from '../workspace/index.js'
import type { Benchmark } from './main.js'
import { sized } from './size.js'

const KILLS = sized(50)
const TASKS = sized(200)
const TRIALS = TASKS * 2 * 5

const SUITE = `
import { experiment } from 'intentbench'
const ask = async (task, trial) => (await trial.chat({ messages: [{ role: 'user', content: [task.id, trial.arm, trial.repeat].join(' ') }] })).text
experiment('endurance', {
  tasks: Array.from({ length: ${TASKS} }, (_, n) => ({ id: String(n) })),
  repeats: 5,
  arms: { A: ask, B: ask },
  score: (reply, task, trial) => ({ passed: reply.startsWith(task.id) && trial.seed % 10 < (trial.arm === 'A' ? 5 : 7) }),
})`

const echo: NonNullable<StubOptions['reply']> = ({ messages }) => messages[0]?.content ?? ''

export const run: Benchmark = async () => {
  const folder = makeScratch('endurance')
  writeFileSync(join(folder, 'e.suite.ts'), SUITE)
  try {
    await withStub({ reply: echo }, (stub) => start(folder, 'clean', stub))
    return `${await survivesKills(folder)}\n\n${await survivesFaults(folder)}`
  } finally {
    removeTree(folder)
  }
}

async function withStub(options: StubOptions, use: (stub: Stub) => Promise<unknown>): Promise<number> {
  const stub = await startStub(options)
  await use(stub).finally(stub.close)
  return stub.requests.length
}

function start(cwd: string, out: string, { env }: Stub, ...more: string[]): ResultPromise<{ reject: false }> {
  const args = [
    packagePath('bin', 'intentbench.js'),
    'run',
    'e.suite.ts',
    '--out',
    out,
    '--resume',
    '--concurrency',
    '16',
    ...more,
  ]
  return execa(process.execPath, args, {
    cwd,
    env: { ...env, PATH: process.env['PATH'] },
    extendEnv: false,
    reject: false,
  })
}

function recordsIn(folder: string): TrialRecord[] {
  return existsSync(join(folder, 'journal.jsonl')) ? readJournal(folder).records : []
}

async function survivesKills(folder: string): Promise<string> {
  const random = seededRandom(1)
  const out = join(folder, 'killed')
  const finished = new Set<string>()
  let onCall: (() => void) | undefined
  const reply: StubOptions['reply'] = async (body, index) => {
    onCall?.()
    await sleep(random() * 40)
    return echo(body, index)
  }
  const calls = await withStub({ reply }, async (stub) => {
    for (let kill = 0; kill < KILLS; kill++) {
      const child = start(folder, 'killed', stub)
      // One kill in five falls during start-up; the rest among the trials.
      let callsLeft = random() * ((TRIALS - finished.size) / (KILLS - kill)) * 2
      await (kill % 5 === 0
        ? sleep(random() * 1000)
        : Promise.race([child, new Promise<void>((resolve) => (onCall = () => --callsLeft < 0 && resolve()))]))
      child.kill('SIGKILL')
      await child
      for (const record of recordsIn(out)) finished.add(JSON.stringify(record))
    }
    await start(folder, 'killed', stub)
  })
  const records = recordsIn(out)
  const kept = new Set(records.map((record) => JSON.stringify(record)))
  const lost = [...finished].filter((record) => !kept.has(record)).length
  const doubled = records.length - new Set(records.map(recordKey)).size
  const same = readFileSync(join(out, 'results.json')).equals(readFileSync(join(folder, 'clean', 'results.json')))
  return `After ${KILLS} kills: ${records.length} of ${TRIALS} trials recorded, ${lost} lost, ${doubled} counted twice, ${calls - TRIALS} calls made again. results.json ${same ? 'equals' : 'DIFFERS FROM'} an unbroken run's.`
}

async function survivesFaults(folder: string): Promise<string> {
  const options = { reply: echo, misbehave: { rate: 0.3, quirks: false } }
  const calls = await withStub(options, (stub) =>
    start(folder, 'faulty', stub, '--request-timeout', '0.5', '--concurrency', '200'),
  )
  const describe = (out: string): string => {
    const { suites } = readJson(join(folder, out, 'results.json'), resultsSchema, { what: 'results file' })
    const arms = Object.entries(suites['endurance']?.arms ?? {})
    return arms
      .map(([name, { passRate, errored }]) => `${name} ${passRate?.toFixed(4)} (${errored} errored)`)
      .join(', ')
  }
  return `With 30% of ${calls} calls failing, the pass rates are ${describe('faulty')}; a clean run's are ${describe('clean')}.`
}
