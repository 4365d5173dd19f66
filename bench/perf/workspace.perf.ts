import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Bench, type FnOptions } from 'tinybench'
import { markdownTable } from '../text/markdown.js'
import { makeScratch, prepareTemplate, removeTree, runProcess, type Copy } from '../workspace/index.js'
import type { Benchmark } from './main.js'
import { sized } from './size.js'

const SIZES = [
  { files: 10, iterations: 100 },
  { files: 5000, iterations: 9 },
]
const FILES_IN_A_FOLDER = 25

/** What a trial's copy and change set cost, beside `cp -a` of the same repository. Medians. */
export const run: Benchmark = async () => {
  const rows: string[][] = []
  for (const { files, iterations } of SIZES) {
    const [plain = NaN, copy = NaN, changes = NaN] = await measure(sized(files), sized(iterations))
    const times = [plain, copy, changes].map((ms) => `${ms.toFixed(1)} ms`)
    rows.push([files.toLocaleString('en-US'), ...times, (copy / plain).toFixed(2)])
  }
  return markdownTable(['Files', 'cp -a', 'Copy', 'Change set', 'Copy ÷ cp -a'], rows)
}

async function measure(files: number, iterations: number): Promise<number[]> {
  const scratch = makeScratch('perf')
  const template = await prepareTemplate({ source: { folder: writeProject(join(scratch, 'project'), files) } })
  const target = join(scratch, 'plain')
  const copies: Copy[] = []
  const makeCopy = async (): Promise<void> => void copies.push(await template.copy({ sandbox: 'off' }))
  const tidy: FnOptions = {
    afterEach() {
      copies.pop()?.dispose()
      removeTree(target)
    },
  }
  const edited: FnOptions = {
    ...tidy,
    async beforeEach() {
      await makeCopy()
      for (const { root } of copies) appendFileSync(join(root, 'part0', 'file0.js'), '// edited\n')
    },
  }
  const bench = new Bench({ iterations, time: 0, warmupIterations: 1, warmupTime: 0, throws: true })
    .add('cp -a', () => runProcess(['cp', '-a', template.root, target], { cwd: scratch, timeoutMs: 600_000 }), {
      ...tidy,
      async: true,
    })
    .add('copy', makeCopy, { ...tidy, async: true })
    .add('change set', () => copies.map((copy) => copy.changes()), { ...edited, async: true })
  const tasks = await bench.run()
  template.dispose()
  removeTree(scratch)
  return tasks.map(({ result }) => (result.state === 'completed' ? result.latency.p50 : NaN))
}

function writeProject(root: string, files: number): string {
  for (let index = 0; index < files; index++) {
    const folder = join(root, `part${Math.floor(index / FILES_IN_A_FOLDER)}`)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `file${index}.js`), `export const value${index} = ${index}\n`.repeat(100))
  }
  return root
}
