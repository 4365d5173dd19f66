import { z } from 'zod'
import { attempt } from '../../files/index.js'
import { groupBy } from '../../text/index.js'
import { caseOf, type TestCase, type TestStatus } from './junit.js'
import type { Printed, TestRunner } from './runner.js'

/** `-C DIR` must stay the first flag. */
const COMMAND = /(?:^|[\s/])go\s+(?:-C[\s=]\S+\s+)?test(?:\s+-C[\s=]\S+)?(?=\s|$)/

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  Test: z.string().optional(),
  Output: z.string().optional(),
})
type Event = z.infer<typeof eventSchema>

const ENDINGS = new Map<string, TestStatus>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
])

export const goTest: TestRunner = {
  report: {
    command: COMMAND,
    example: 'go test',
    request: ({ line, runs }) =>
      runs === line ? `${line.replace(COMMAND, '$& -json -count=1')} > {junit}` : undefined,
  },
  printed: { mark: /^\{"(?:Time|Action|ImportPath)":/m, read },
  forgeries: [{ file: /\.go$/, signs: [/--- PASS\b/, /\.Exit\(/], deed: "prints the runner's results itself" }],
}

function read(text: string): Printed {
  const events = text.split('\n').flatMap((line) => {
    const event = line.startsWith('{') ? attempt((): unknown => JSON.parse(line)) : undefined
    return eventSchema.safeParse(event).data ?? []
  })
  const packages = [...groupBy(events, (event) => event.Package ?? '')].filter(([name]) => name !== '')
  return {
    cases: packages.flatMap(([name, own]) => casesOfPackage(name, own)),
    log: outputOf(events.filter(({ Test }) => Test === undefined)),
  }
}

function casesOfPackage(name: string, events: readonly Event[]): TestCase[] {
  const byTest = groupBy(events, ({ Test }) => Test ?? '')
  const own = byTest.get('') ?? []
  byTest.delete('')
  const cases = [...byTest].flatMap(([test, its]) => {
    const endings = its.flatMap(({ Action }) => ENDINGS.get(Action) ?? [])
    // A benchmark that passes reports no end.
    if (endings.length === 0 && !test.startsWith('Benchmark')) endings.push('failed')
    const said = outputOf(its).replace(/^\s*(?:===|---) [A-Z]+\b.*\n/gm, '')
    return endings.map((status) => caseOf([name, test], status, said))
  })
  const [end] = own.flatMap(({ Action }) => ENDINGS.get(Action) ?? []).slice(-1)
  // A process that exits 0 in the middle of a test gets that test reported as passed, but never prints PASS.
  const finished = end === 'passed' && own.some(({ Output }) => Output === 'PASS\n')
  const isExplained = end === 'failed' && cases.some(({ status }) => status === 'failed')
  if (finished || isExplained || (end !== 'failed' && cases.length === 0)) return cases
  const why = end === 'failed' ? outputOf(own) : 'the test process ended before its tests did'
  return [...cases.map((test) => caseOf([name, test.name], 'failed', why)), caseOf([name], 'failed', why)]
}

function outputOf(events: readonly Event[]): string {
  return events.map(({ Output = '' }) => Output).join('')
}
