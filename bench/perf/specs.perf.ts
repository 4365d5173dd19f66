import { Bench } from 'tinybench'
import { buildChecklist } from '../specs/engine/build.js'
import { fuzz, seedsFrom } from '../specs/fuzz/fuzz.js'
import { builtInEngine } from '../specs/runner.js'
import type { Spec } from '../specs/source/spec.js'
import { corpusSpecs } from '../specs/synthesis/corpus.js'
import { markdownTable } from '../text/markdown.js'
import type { Benchmark } from './main.js'

const SPECS = 2000
const RFC_BYTES = 400_000

/** Paginated RFC text from the corpus, repeated. It holds more requirements per byte than a real RFC does. */
function rfcOf(bytes: number): Spec {
  const texts = corpusSpecs().flatMap(({ name, text }) => (name.includes('_rfc_') ? [text] : []))
  const part = texts.join('\n')
  return { name: 'rfc.txt', text: part.repeat(Math.ceil(bytes / part.length)) }
}

async function medianMs(work: () => unknown, iterations: number): Promise<number> {
  const bench = new Bench({ iterations, time: 0, warmup: false, throws: true })
  const [task] = await bench.add('work', work, { async: true }).run()
  if (task?.result.state !== 'completed') throw new Error('The benchmark did not complete.')
  return task.result.latency.p50
}

async function fuzzAll(): Promise<void> {
  const { passed } = await fuzz(builtInEngine, seedsFrom(0, SPECS))
  if (passed !== SPECS) throw new Error(`Only ${passed} of ${SPECS} specs passed, so the time would mean nothing.`)
}

export const run: Benchmark = async () => {
  const [small, large] = [rfcOf(RFC_BYTES), rfcOf(10 * RFC_BYTES)]
  const cold = await medianMs(() => buildChecklist(small), 1)
  const once = await medianMs(() => buildChecklist(small), 7)
  const tenfold = await medianMs(() => buildChecklist(large), 3)
  const fuzzing = await medianMs(fuzzAll, 1)
  const row = (what: string, ms: number, target: number): string[] => [
    what,
    `${Math.round(ms)} ms`,
    `${Math.round(target)} ms`,
    ms < target ? 'met' : 'MISSED',
  ]
  return markdownTable(
    ['Work', 'Time', 'Target', ''],
    [
      row(`${SPECS} random specs: synthesize, run, evaluate`, fuzzing, 20_000),
      row(`400 KB RFC with ${buildChecklist(small).items.length} requirements, first call`, cold, 500),
      row('400 KB RFC, median of 7', once, 500),
      row(`4 MB RFC, median of 3: ${(tenfold / once).toFixed(1)} times as long (linear: under 15)`, tenfold, 15 * once),
    ],
  )
}
