import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Bench } from 'tinybench'
import { intentLayer } from '../intent/index.js'
import { loadTasks } from '../tasks/format/load.js'
import { type IntentTask } from '../tasks/format/format.js'
import type { MockScript } from '../model/index.js'
import { intentRig } from '../testing/intent-rig.js'
import { markdownTable } from '../text/markdown.js'
import { isolationFor, makeScratch, removeTree } from '../workspace/index.js'
import { mockReply } from '../intent/mock/replies.js'
import type { Benchmark } from './main.js'
import { sized } from './size.js'

const FILES = 10
const TARGET_MS = 30

const sourceOf = (index: number, step: number): string =>
  Array.from(
    { length: 20 },
    (_, n) => `export function part${index}x${n}(value) {\n  return value + ${n === 0 ? step : n}\n}\n`,
  ).join('\n')

/** The task's checks are dropped after loading: their time is the task's, not the harness's. */
function writeTask(bench: string): IntentTask[] {
  const files: Record<string, string> = {
    ...Object.fromEntries(
      Array.from({ length: FILES }, (_, index) => [`fixtures/ten/src/part${index}.js`, sourceOf(index, 0)]),
    ),
    'tasks/ten.yaml': 'id: ten\nfixture: ten\nmessy_request: fix it\noracle: {must_change: [src], checks: [exit 1]}\n',
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(bench, path)), { recursive: true })
    writeFileSync(join(bench, path), text)
  }
  return loadTasks(bench).map((task) => ({ ...task, oracle: { ...task.oracle, checks: [] } }))
}

const turns = [
  { name: 'list_files', arguments: {} },
  { name: 'read_file', arguments: { path: 'src/part0.js' } },
  { name: 'write_file', arguments: { path: 'src/part0.js', content: sourceOf(0, 1) } },
  { name: 'done', arguments: {} },
]

function scriptFor(task: IntentTask): MockScript {
  return (request) => {
    const turn = request.messages.filter(({ role }) => role === 'assistant').length
    return request.purpose === 'agent' ? { toolCalls: turns.slice(turn, turn + 1) } : mockReply(request, task, 'idles')
  }
}

export const run: Benchmark = async () => {
  const folder = makeScratch('perf')
  const tasks = writeTask(folder)
  const arms = {
    'built-in agent': {},
    'intent layer and agent': { layer: intentLayer },
    'shell command': { command: 'echo >> src/part0.js' },
  }
  const rig = await intentRig(
    { tasks, arms },
    { out: join(folder, 'results'), script: tasks[0] && scriptFor(tasks[0]) },
  )
  const bench = new Bench({ iterations: sized(100), time: 0, warmupIterations: sized(10), throws: true })
  let repeat = 0
  for (const arm of Object.keys(arms)) {
    bench.add(arm, async () => {
      const { status, reason, detail } = await rig.run('ten', arm, repeat++)
      if (status !== 'passed' || String(detail?.['changed']) !== 'src/part0.js')
        throw new Error(`The trial went wrong: ${reason}`)
    })
  }
  await bench.run().finally(() => {
    rig.close()
    removeTree(folder)
  })
  const rows = bench.tasks.map(({ name, result }) => [
    name,
    ...('latency' in result
      ? [result.latency.p50, result.latency.mean, result.latency.p99].map((ms) => ms.toFixed(1))
      : []),
  ])
  return [
    `One whole trial on a ${FILES}-file fixture, checks aside: the copy, an instant model that edits one file in four turns, the change set and diff, the restoring, attachments, the journal and the clean-up. The shell command's row includes starting it (${await isolationFor('auto')}). The target is under ${TARGET_MS} ms.`,
    markdownTable(['Arm', 'Median ms', 'Mean ms', 'p99 ms'], rows),
  ].join('\n\n')
}
