import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder } from '../../testing/scratch.js'
import { loadTasks } from '../format/load.js'
import { validateTask } from '../validate.js'
import { importPolyglot } from './polyglot.js'
import { importSweBench } from './swe-bench.js'
import { matchTests } from './test-names.js'

const config = (files: object) => JSON.stringify({ files })

test('an exercise becomes a task with its tests switched on and its answers out of sight', async () => {
  const source = scratchFolder({
    'double/.meta/config.json': config({
      solution: ['double.js'],
      test: ['double.spec.js'],
      example: ['.meta/proof.ci.js'],
    }),
    'double/.meta/proof.ci.js': 'export const double = (n) => 2 * n\n',
    'double/.docs/instructions.md': '\uFEFFDouble a number.\r\n',
    'double/.docs/instructions.append.md': 'Even zero.\n',
    'double/.approaches/snippet.txt': '2 * n',
    'double/double.js': 'export const double = (n) => 0\n',
    'double/double.spec.js': `import { double } from './double'
      test('zero', () => expect(double(0)).toBe(0))
      xtest('two', () => expect(double(2)).toBe(4))
      test.skip('slow', () => {})`,
    'escape/.meta/config.json': config({ solution: ['a.js'], test: ['../double/double.js'] }),
    'ruby/.meta/config.json': config({ solution: ['a.rb'], test: ['a_test.rb'] }),
  })
  const out = scratchFolder()
  expect(await importPolyglot(source, { out, timeout: 100 })).toEqual({
    tasks: [{ id: 'javascript-double', existing: false, notes: [] }],
    skipped: [
      { id: 'javascript-escape', reason: expect.stringContaining('leads outside') },
      { id: 'ruby', reason: expect.stringContaining('the language is none of') },
    ],
  })
  expect(loadTasks(out)).toMatchObject([
    {
      messy_request: expect.stringMatching(/^Double a number\.\n\nEven zero\.\n\nDo this in double\.js/),
      oracle: { must_change: ['double.js'], checks: [{ tests: ['double.spec.js > zero', 'double.spec.js > two'] }] },
    },
  ])
  expect(readdirSync(join(out, 'fixtures/javascript-double'))).toEqual(['double.js'])
  expect((await importPolyglot(join(source, 'double'), { out, timeout: 100 })).tasks).toMatchObject([
    { existing: true },
  ])
})

const INSTANCE = {
  instance_id: 'a__b-1',
  base_commit: '0'.repeat(40),
  problem_statement: 'The value should be right.',
  FAIL_TO_PASS: '["tests/test_a.py::Case::test_value"]',
  PASS_TO_PASS: [],
  hints_text: 'not for the agent',
}

const linesOf = (...instances: object[]) =>
  join(
    scratchFolder({ 'in.jsonl': instances.map((instance) => JSON.stringify(instance)).join('\r\n\r\n') }),
    'in.jsonl',
  )

test('a SWE-bench instance becomes a valid task, and one from elsewhere is skipped', async () => {
  const repo = scratchRepository()
  const base = repo.commit('Start', { value: 'wrong\n' })
  const report = `<testsuite><testcase classname='tests.test_a.Case' name='test_value'>$(grep -q right value || echo '<failure/>')</testcase></testsuite>`
  repo.commit('Fix', { value: 'right\n', 'tests/test_a.py': `echo "${report}"\n` })
  const patchOf = (path: string) => repo.git('diff', base, 'HEAD', '--', path)
  const own = { ...INSTANCE, base_commit: base, patch: patchOf('value'), test_patch: patchOf('tests') }
  const out = scratchFolder()
  const options = { repo: repo.root, out, timeout: 60, test: 'sh {tests} > {junit}' }
  expect(await importSweBench(linesOf(own, { ...INSTANCE, instance_id: 'other' }), options)).toEqual({
    tasks: [{ id: 'a__b-1', existing: false, notes: [] }],
    skipped: [{ id: 'other', reason: expect.stringContaining('there is no commit') }],
  })
  const [task] = loadTasks(out)
  expect(readFileSync(task.file, 'utf8')).not.toContain('not for the agent')
  expect(await validateTask(task)).toMatchObject({ valid: true })
})

test.each([
  [[INSTANCE, { ...INSTANCE, FAIL_TO_PASS: 'test_a' }], 'in.jsonl:3: FAIL_TO_PASS: expected a list'],
  [[{ ...INSTANCE, base_commit: undefined }], 'in.jsonl:1: base_commit: missing'],
  [[INSTANCE, INSTANCE], '"a__b-1" is there twice'],
  [[], 'there is no instance'],
])('a bad file of instances is refused whole (%#)', async (instances, message) => {
  await expect(importSweBench(linesOf(...instances), { repo: '.', out: scratchFolder(), timeout: 1 })).rejects.toThrow(
    message,
  )
})

test.each([
  ['t/a.py::test_x[a::b.py]', ['t.a > test_x[a::b.py]']],
  ['t/a.py::test_y[two', ['t.a > test_y[two words]']],
  ['test_z (t.a.Case)', ['t.a.Case > test_z']],
  ['test_z (t.a.Case.test_z)', ['t.a.Case > test_z']],
  ['test_z', ['t.a.Case > test_z']],
  ['parse reads a date', ['a.test.js > parse > reads a date']],
  ['t/a.py::test_gone', ['t.a > test_gone']],
])('finds %s in a report', (name, expected) => {
  const ids = [
    't.a > test_x[a::b.py]',
    't.a > test_y[two words]',
    't.a > test_y[twofold]',
    't.a.Case > test_z',
    'a.test.js > parse > reads a date',
  ]
  expect(
    matchTests(
      [name],
      ids.map((id) => ({ id, name: '', status: 'passed' })),
    ),
  ).toEqual(expected)
})
