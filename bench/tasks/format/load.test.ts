import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { sumBench } from '../../testing/intent-bench.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { loadTasks } from './load.js'
import { taskFileSchema } from './format.js'
import { contentReader } from './content.js'
import { fillPlaceholders } from './placeholders.js'
import { selectTasks, whySkipped } from './select.js'

const ORIGINAL = `id: t1
fixture: app
messy_request: "fix it"
oracle:
  setup: []
  must_change: ["src/a.ts"]
  checks:
    - "node --test test/*.test.ts"
  rubric:
    - "It works"
`

function project(tasks) {
  const files = Object.entries(tasks).map(([name, text]) => [`benchmark/tasks/${name}`, text])
  return scratchFolder({ 'fixtures/app/a.js': '', ...Object.fromEntries(files) })
}

test('says that an empty task file is empty', () => {
  expect(() => loadTasks(join(project({ 't1.yaml': '\n' }), 'benchmark'))).toThrow('t1.yaml:1: this file is empty')
})

test('reads the original layout, given the tasks folder or its parent', () => {
  const root = project({ 't1.yaml': ORIGINAL, 'README.md': 'no task' })
  const [task] = loadTasks(join(root, 'benchmark'))
  expect(task).toMatchObject({
    id: 't1',
    bench: join(root, 'benchmark'),
    origin: { folder: join(root, 'fixtures/app') },
    oracle: { checks: [{ run: 'node --test test/*.test.ts' }], must_not_change: [] },
  })
  expect(loadTasks(join(root, 'benchmark/tasks/'))).toEqual([task])
})

test('reads a file as editors save it, and a fixture by path', () => {
  const saved = `\uFEFF${ORIGINAL.replace('app', '../fixtures/app').replace('setup: []', 'setup:').replaceAll('\n', '\r\n')}`
  const root = project({ 'T1.YML': saved })
  expect(loadTasks(join(root, 'benchmark'))).toMatchObject([
    { origin: { folder: join(root, 'fixtures/app') }, oracle: { setup: [] } },
  ])
})

test('digits in text stay as they were typed', () => {
  const text = `${ORIGINAL.replace('t1', '007').replace('"node --test test/*.test.ts"', '{run: x, timeout: 1.50}')}  question_answer: 3.10 # of Python`
  expect(loadTasks(join(project({ 't1.yaml': text }), 'benchmark'))).toMatchObject([
    { id: '007', oracle: { question_answer: '3.10', checks: [{ timeout: 1.5 }] } },
  ])
})

test.each([
  ['must_change', 'must_chnage', /t1.yaml:6: oracle.must_chnage: Unrecognized key/],
  ['  must_change: ["src/a.ts"]\n', '', /t1.yaml:4: oracle.must_change: missing/],
  ['["src/a.ts"]', 'src/a.ts', /t1.yaml:6: oracle.must_change: .*expected array/],
  ['src/a.ts', '../a.ts', /t1.yaml:6: oracle.must_change.0: it points outside/],
  ['messy_request: "fix it"\n', '', /t1.yaml:1: messy_request: missing/],
  ['"fix it"', '" "', /t1.yaml:3: messy_request: it is blank/],
  ['"fix it"', 'a: b: c', /t1.yaml:3: invalid YAML/],
  ['"fix it"', 'fix bug #12 in the cart', /t1.yaml:3: messy_request: YAML drops all from the #/],
  ['fixture: app', 'fixture: gone', /t1.yaml:2: fixture: there is no folder/],
  ['fixture: app', 'fixture: {repo: ., commit: main}', /t1.yaml:2: fixture.*hash/],
  ['\n    - "node --test test/*.test.ts"', ' []', /t1.yaml:7: oracle.checks: a task needs a check/],
  ['test/*.test.ts', '{BENCH}/gone.mjs', /t1.yaml:8: oracle.checks.0: there is no file/],
  ['test/*.test.ts', '{junit}', /t1.yaml:8: oracle.checks.0.tests: missing/],
  ['"node --test test/*.test.ts"', '{run: x, tests: [a]}', /t1.yaml:8: oracle.checks.0.tests: no report/],
  ['setup: []', 'reference: gone.patch', /t1.yaml:5: oracle.reference: there is no file/],
])('names the file, line and field when %j becomes %j', (from, to, message) => {
  expect(() => loadTasks(join(project({ 't1.yaml': ORIGINAL.replace(from, to) }), 'benchmark'))).toThrow(message)
})

test('names every bad file at once, and both files of a duplicate id', () => {
  const root = project({ 'a.yaml': ORIGINAL, 'b.yaml': ORIGINAL, 'c.yaml': '' })
  expect(() => loadTasks(join(root, 'benchmark'))).toThrow(/b.yaml:1: id: "t1" is also the id in .*a.yaml[^]*c.yaml:1/)
  expect(() => loadTasks(root)).toThrow('no task file')
  expect(() => loadTasks(join(root, 'gone'))).toThrow('no such folder')
})

test('the JSON Schema takes a check as a line or as an object', () => {
  const { checks } = z.toJSONSchema(taskFileSchema, { io: 'input' }).properties.oracle.properties
  expect(checks.items).toMatchObject({ type: ['string', 'object'], required: ['run'] })
})

test.each([
  '{BENCH}/x',
  '"{BENCH}/x"',
  "'{BENCH}/x'",
  '"{BENCH}"/x',
  '"$(printf %s {BENCH}/x)"',
  `"$(printf %s "{BENCH}")/x"`,
])('%s stays one word', (word) => {
  const bench = `/a b/it's "$HOME" \`id\` \\`
  expect(execFileSync('sh', ['-c', fillPlaceholders(`printf '[%s]' ${word}`, bench)]).toString()).toBe(`[${bench}/x]`)
})

describe("a task's content", () => {
  const files = { 'checks/main.mjs': `import './shared.mjs'`, 'checks/shared.mjs': '', 'checks/other.mjs': '' }
  const bench = () => sumBench({ fixture: 'sum', oracle: { checks: ['node {BENCH}/checks/main.mjs'] } }, files)
  const contentOf = (folder) => JSON.stringify(contentReader({ ignore: [] })(loadTasks(folder)[0]))

  test.each([
    ['fixtures/sum/src/sum.js', true],
    ['checks/main.mjs', true],
    ['checks/shared.mjs', true],
    ['solutions/reference.patch', true],
    ['checks/other.mjs', false],
    ['fixtures/sum/node_modules/x.js', false],
  ])('follows %s: %s', (path, follows) => {
    const [one, other] = [bench(), bench()]
    writeFiles(other, { [path]: 'changed' })
    expect(contentOf(one) !== contentOf(other)).toBe(follows)
  })
})

test('selects the nine, the pilot, a tag or all', () => {
  const size = (options, ids) => selectTasks(undefined, options, ids).tasks.length
  expect([size({}), size({ pilot: true }), size({ tag: ['pilot', 'original'] })]).toEqual([9, 4, 9])
  expect(size({}, ['any'])).toBe(size({ full: true }))
  expect(size({ tasks: sumBench(), pilot: true })).toBe(1)
  expect(() => size({ tasks: sumBench({ tags: ['mine'] }), tag: ['typo'] })).toThrow(
    'No task has the tag "typo". Choose from mine.',
  )
})

test('a task is skipped for want of a program', () => {
  expect(whySkipped({ requires: ['sh'] })).toBeUndefined()
  expect(whySkipped({ requires: ['sh', 'no-such-program'] })).toBe('It needs no-such-program, not found on PATH.')
})
