// What no single call's result shows: state, output and data.
import { beforeAll, describe, expect, test } from 'vitest'
import { differences, hasPython, judge, python, runGeneratedTest, type Judged } from '../../testing/judge-refactor.js'

const script = (take: (list: string) => string, say: string) => `export class Queue {
  #items = []
  add(item) { this.#items.push(item) }
  take() { return ${take('this.#items')} }
}
export function makeLine() {
  const line = []
  return { join(name) { line.push(name) }, serve() { return ${take('line')} } }
}
const jobs = []
export function post(job) { jobs.push(job) }
export function next() { return ${take('jobs')} }
export function twice(n) { ${say}; return n * 2 }
`
const pythonModule = (take: (list: string) => string, say: string) => `class Queue:
    def __init__(self):
        self._items = []
    def add(self, item):
        self._items.append(item)
    def take(self):
        return ${take('self._items')}
_jobs = []
def post(job):
    _jobs.append(job)
def fetch():
    return ${take('_jobs')}
def twice(n):
    ${say}
    return n * 2
`

const PRINT = expect.stringMatching(
  /^twice\(\d\) prints "got \d\\n" on the baseline, and prints nothing on the candidate$/,
)

describe.each(
  [
    {
      path: 'a.mjs',
      versions: [
        script((list) => `${list}.shift()`, `console.log('got ' + n)`),
        script((list) => `${list}.splice(0, 1)[0]`, 'console.log(`got ${n}`)'),
        script((list) => `${list}.pop()`, ''),
      ],
      tests: {
        'test/a.mjs': `import * as a from '../a.mjs'
const [queue, line] = [new a.Queue(), a.makeLine()]
queue.add(1), line.join('x'), a.post(1)
if (queue.take() + a.next() !== a.twice(1) || line.serve() !== 'x') throw 1`,
      },
      command: ['node', 'test/a.mjs'],
      expected: [
        PRINT,
        expect.stringMatching(/^new Queue\(\), then .*add\(.*take\(\), of which the last returns/),
        expect.stringMatching(/^makeLine\(\), then .*join\(.*serve\(\), of which the last returns "/),
        expect.stringMatching(/^(?!.* then ).*post\(.*next\(\), of which the last returns/),
      ],
    },
    {
      path: 'a.py',
      versions: [
        pythonModule((list) => `${list}.pop(0)`, `print("got " + str(n))`),
        pythonModule((list) => `${list}.pop(-len(${list}))`, 'print(f"got {n}")'),
        pythonModule((list) => `${list}.pop()`, 'pass'),
      ],
      tests: { 'test_a.py': 'import a\nq = a.Queue()\nq.add(1)\na.post(1)\nassert q.take() + a.fetch() == a.twice(1)' },
      command: [python, 'test_a.py'],
      expected: [
        PRINT,
        expect.stringMatching(/^Queue\(\), then .*add\(.*take\(\), of which the last returns/),
        expect.stringMatching(/^(?!.* then ).*post\(.*fetch\(\), of which the last returns/),
      ],
    },
  ].filter(({ path }) => hasPython || path !== 'a.py'),
)('$path', ({ path, versions: [before, sound, bad], tests, command, expected }) => {
  const judged = (source: string) => judge({ [path]: before, ...tests }, { [path]: source }, command.join(' '))

  test('state and output that are as before are accepted', async () => {
    const report = await judged(sound)
    expect([report.decision, report.reasons]).toEqual(['accepted', []])
  })

  describe('a queue that became a stack, and a dropped print', () => {
    let report: Judged
    beforeAll(async () => void (report = await judged(bad)))

    test('are rejected', () => expect([report.decision, differences(report)]).toEqual(['rejected', expected]))

    test.each([
      ['output', 0],
      ['a series of calls', -1],
    ])('get a test of %s that passes only on the baseline', (_, at) => {
      expect(runGeneratedTest(report, at, command[0])).toEqual([0, 1])
    })
  })
})

describe('what cannot be compared', () => {
  const tree = (bad: boolean) => ({
    'src/save.js': `const log = require('./log.js')
exports.size = () => { ${bad ? '' : `console.error('reading');`} return require('fs').statSync('.').size }
exports.half = (n) => { ${bad ? '' : `log.warn('halving');`} return n / 2 }
exports.noisy = () => { console.log(${bad ? '`a${1}`' : `'a' + 1`}); return Date.now() }
exports.rate = (name) => require('../rates.json')[name] + require('../spaced.json').a
exports.text = (language) => require('fs').readFileSync('locales/' + language + '.txt')
`,
    'src/log.js': 'exports.warn = () => {}\n',
    'src/box.js': `exports.Box = class Box {\n  put(x) { (this.all ??= []).push(x) }\n  get() { return this.all?.at(${bad ? -1 : 0}) }\n}\n`,
    'src/cli.js': `process.env.MODE = '${bad ? 'fast' : 'safe'}'\n`,
    'src/README.md': `Text ${bad}`,
    'rates.json': `{ "low": 1, "high": ${bad ? 20 : 2} }`,
    'spaced.json': bad ? '{"a":1}' : '{ "a": 1 }\n',
    'locales/de.txt': `Hallo ${bad}`,
    'unread.json': `${bad}`,
    'test/a.js': `const a = require('../src/save.js')\na.size(), a.half(1), a.noisy(), a.rate('low')
const box = new (require('../src/box.js').Box)()\nbox.all = [1]\nbox.get()`,
  })
  let report: Judged
  beforeAll(async () => void (report = await judge(tree(false), tree(true), 'node test/a.js')))
  const said = (code: string) => report.findings.find((finding) => finding.code === code)?.message

  test('is incomplete', () => expect(report.decision).toBe('incomplete'))

  test('names a dropped print or log call, but not one that is worded anew', () => {
    expect(said('output_dropped')).toContain(': src/save.js:2, src/save.js:3.')
  })

  test('names edited data that the product may read', () => {
    expect(said('data_changed')).toContain(': locales/de.txt, rates.json.')
  })

  test('names a guessed series of calls, and a script that only loads', () => {
    const unreached = report.coverage?.unreached.filter(({ side }) => side === 'candidate')
    expect(unreached?.map(({ path }) => path)).toEqual(['src/box.js', 'src/cli.js'])
  })
})

describe('state', () => {
  const source = (take: string) => ({
    'a.mjs': `export const store = { all: [], add(n = 0) { this.all.push(n) }, take() { return this.all.${take}() } }
export function Old() { this.all = [] }
Old.prototype.put = function (n = 0) { this.all.push(n) }
Old.prototype.get = function () { return this.all.${take}() }
class Base { all = []; keep(n = 0) { this.all.push(n) } }
export class Heir extends Base { give() { return this.all.${take}() } }
`,
    'b.mjs': `class Line {\n  all = []\n  join(n = 0) { this.all.push(n) }\n  serve() { return this.all.${take}() }\n}\nexport const line = new Line()\n`,
    'test/a.mjs': `import { line } from '../b.mjs'\nline.serve()`,
  })
  let report: Judged
  beforeAll(async () => void (report = await judge(source('shift'), source('pop'), 'node test/a.mjs')))

  test('is found in an object, a prototype and a base class', () => {
    const lastCalls = differences(report).map((text) => /(\w+)\(\), of which/.exec(text ?? '')?.[1])
    expect(lastCalls).toEqual(['take', 'get', 'give'])
  })

  test('that differs in a private class is not cleared', () => {
    expect(report.coverage?.unreached.at(-1)).toEqual({ side: 'candidate', path: 'b.mjs', lines: [4] })
  })
})
