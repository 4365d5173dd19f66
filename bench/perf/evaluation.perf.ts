import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packagePath } from '../files/index.js'
import { markdownTable } from '../text/markdown.js'
import { runProcess, withScratch, type Command } from '../workspace/index.js'
import type { Benchmark } from './main.js'
import { sized } from './size.js'

const FUNCTIONS = sized(20)
const MOST_RUNS = 6
const GRACE_S = 20

interface Project {
  name: string
  command: string
  /** With `tidy`, every function is rewritten and the tests are edited, so that every kind of run is needed. */
  files: (tidy: boolean) => Record<string, string>
}

const each = (text: (index: number) => string): string =>
  Array.from({ length: FUNCTIONS }, (_, at) => text(at)).join('\n')

// The tests spend all their time in the changed code, which is the worst case for probes.
const projects: Project[] = [
  {
    name: 'JavaScript, node:test',
    command: 'node --test',
    files: (tidy) => ({
      'sums.js': each(
        (at) =>
          `exports.sum${at} = (xs) => { let sum = ${at}; for (const x of xs) ${tidy ? 'if (x > 0) sum += x' : '{ if (x <= 0) continue; sum += x }'}; return sum }`,
      ),
      'sums.test.js': `// ${tidy}\nconst xs = Array.from({ length: 1000 }, (_, at) => at - 1)\n${each((at) => `require('node:test')('${at}', () => { for (let n = 0; n < ${sized(10_000)}; n++) require('./sums.js').sum${at}(xs) })`)}`,
    }),
  },
  {
    name: 'Python',
    command: `python3 test_sums.py && echo '<testsuite><testcase name="sums"/></testsuite>' > {junit}`,
    files: (tidy) => ({
      'sums.py': each(
        (at) =>
          `def sum${at}(xs):\n    total = ${at}\n    for x in xs:\n        ${tidy ? 'if x > 0:\n            total += x' : 'if x <= 0:\n            continue\n        total += x'}\n    return total\n`,
      ),
      'test_sums.py': `# ${tidy}\nimport sums\nxs = list(range(-1, 999))\n${each((at) => `for _ in range(${sized(1000)}): sums.sum${at}(xs)`)}\n`,
    }),
  },
]

/** A whole `intentbench simplify`, beside one plain run of the project's tests. */
export const run: Benchmark = async () => {
  const rows: string[][] = []
  for (const project of projects) rows.push(await race(project))
  return markdownTable(['Project', 'Plain run, s', 'Evaluation, s', `${MOST_RUNS} runs + ${GRACE_S} s`], rows)
}

async function race({ name, command, files }: Project): Promise<string[]> {
  return withScratch('perf', async (scratch) => {
    for (const side of ['old', 'new']) {
      mkdirSync(join(scratch, side))
      for (const [path, text] of Object.entries(files(side === 'new'))) writeFileSync(join(scratch, side, path), text)
    }
    const plain = await secondsFor(command.replace('{junit}', '/dev/null'), join(scratch, 'old'))
    const flags = ['--baseline', 'old', '--candidate', 'new', '--test', command]
    const whole = await secondsFor([process.execPath, packagePath('bin/intentbench.js'), 'simplify', ...flags], scratch)
    return [name, ...[plain, whole, MOST_RUNS * plain + GRACE_S].map((seconds) => seconds.toFixed(1))]
  })
}

async function secondsFor(command: Command, cwd: string): Promise<number> {
  const { exitCode, output, durationMs } = await runProcess(command, { cwd, timeoutMs: 600_000 })
  if (exitCode !== 0) throw new Error(`${[command].flat().join(' ')} failed: ${output}`)
  return durationMs / 1000
}
