import { Bench } from 'tinybench'
import { buildChecklist } from '../specs/engine/build.js'
import { fuzz, seedsFrom } from '../specs/fuzz/fuzz.js'
import { builtInEngine } from '../specs/runner.js'
import type { Spec } from '../project/index.js'
import { corpusSpecs } from '../specs/synthesis/corpus.js'
import { markdownTable } from '../text/markdown.js'
import type { Benchmark } from './main.js'
import { sized } from './size.js'

const SPECS = sized(2000)
const RFC_BYTES = sized(400_000)

/** Paginated RFC text from the corpus, repeated. It holds more requirements per byte than a real RFC does. */
function rfcOf(bytes: number): Spec {
  const texts = corpusSpecs().flatMap(({ name, text }) => (name.includes('_rfc_') ? [text] : []))
  const part = texts.join('\n')
  return { name: 'rfc.txt', text: part.repeat(Math.ceil(bytes / part.length)) }
}

/** In milliseconds: the median by the clock, and the mean of processor time, which a busy machine distorts less. */
interface Timing {
  wall: number
  cpu: number
}

async function time(work: () => unknown, iterations: number): Promise<Timing> {
  const bench = new Bench({ iterations, time: 0, warmup: false, throws: true })
  const before = process.cpuUsage()
  const [task] = await bench.add('work', work, { async: true }).run()
  const { user, system } = process.cpuUsage(before)
  if (task?.result.state !== 'completed') throw new Error('The benchmark did not complete.')
  return { wall: task.result.latency.p50, cpu: (user + system) / 1000 / iterations }
}

function row(what: string, { wall, cpu }: Timing, target: number): string[] {
  return [what, ...[wall, cpu, target].map((ms) => `${Math.round(ms)} ms`), wall < target ? 'met' : 'MISSED']
}

async function fuzzAll(): Promise<void> {
  const { passed } = await fuzz(builtInEngine, seedsFrom(0, SPECS))
  if (passed !== SPECS) throw new Error(`Only ${passed} of ${SPECS} specs passed, so the time would mean nothing.`)
}

export const run: Benchmark = async () => {
  const [small, large] = [rfcOf(RFC_BYTES), rfcOf(10 * RFC_BYTES)]
  const cold = await time(() => buildChecklist(small), 1)
  const warm = await time(() => buildChecklist(small), 7)
  const tenfold = await time(() => buildChecklist(large), 3)
  return markdownTable(
    ['Work', 'Time', 'CPU', 'Target', ''],
    [
      row(`${SPECS} random specs: synthesize, run, evaluate`, await time(fuzzAll, 1), 20_000),
      row(`400 KB RFC with ${buildChecklist(small).items.length} requirements, first call`, cold, 500),
      row('400 KB RFC, warm', warm, 500),
      row('4 MB RFC, warm (linear: under 15 times the last row)', tenfold, 15 * warm.wall),
    ],
  )
}
