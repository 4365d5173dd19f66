import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { runJob } from '../../differential/index.js'
import { packagePath } from '../../files/package.js'
import { auditOptions, scriptedAsker, subjectWith } from '../../testing/audit-project.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { runProcess } from '../../workspace/index.js'
import { auditSubject, type AuditOptions } from '../audit.js'
import { readInventory } from '../inventory/inventory.js'
import { mockScript, repliesSchema } from '../mock.js'
import { FIXTURE_PROJECT, loadCases } from '../suite/cases.js'
import { subjectOf } from '../subject.js'
import { evaluatorFor } from './evaluate.js'
import { generatedTest } from './generated-test.js'

const hasPython = spawnSync('python3', ['-V']).status === 0

async function auditFixture(name: string) {
  const { requirement, mock } = loadCases().find(({ id }) => id === name)!
  const inventory = await readInventory(FIXTURE_PROJECT)
  const subject = subjectOf(
    inventory.requirements.find(({ id }) => id === requirement)!,
    inventory,
  )
  return auditSubject(subject, auditOptions(FIXTURE_PROJECT, scriptedAsker(mockScript(mock)), { execute: true }))
}

/** Audits the first file's `f` against reconstructions that each define `g`. */
async function contest(
  files: Record<string, string>,
  replies: string[],
  more: Partial<AuditOptions> & { target?: string; parameters?: object[] } = {},
) {
  const root = scratchFolder(files)
  const [file, source] = Object.entries(files)[0]
  const { target = 'f', parameters = [{ type: 'integer' }] } = more
  const script = mockScript(
    repliesSchema.parse({ A: { replies }, B: { replies: ['x'] }, adapt: { target, parameters, adapters: ['g'] } }),
  )
  const audit = await auditSubject(
    subjectWith(file, source),
    auditOptions(root, scriptedAsker(script), { execute: true, ...more }),
  )
  return { root, audit, execution: audit.execution }
}

test('"prefer X over Y" gives the empty string as a concrete input', async () => {
  const { execution, findings } = await auditFixture('missing-sub-decision')
  expect(execution).toMatchObject({
    counterexamples: [
      { args: [[{ modelName: '' }]], actual: { value: [] }, expected: { value: [''] }, agreeing: 3 },
      { args: [[{ nickname: '', modelName: expect.stringMatching(/^.$/) }]], expected: { value: [''] }, agreeing: 2 },
    ],
  })
  expect(findings[0]).toMatchObject({ executed: true, lines: { file: 'src/labels.ts', startLine: 12 } })
})

test('the coherent fixture gives nothing, and no test', async () => {
  const audit = await auditFixture('coherent-matrix')
  expect(audit.execution).toMatchObject({ status: 'executed', inputs: 4, counterexamples: [] })
  expect([audit.findings, generatedTest(audit, false)]).toEqual([[], null])
})

test('reconstructions that disagree with one another prove nothing', async () => {
  const { execution } = await contest(
    { 'a.js': 'exports.f = (x) => x' },
    [1, 2, 3].map((n) => `const g = (x) => x + ${n}`),
  )
  expect(execution).toMatchObject({ status: 'executed', counterexamples: [] })
})

test.each([
  [
    'JavaScript',
    {
      'a.js': "const { key } = require('./config')\nexports.f = (x) => key",
      'config.js': "exports.key = require('./local.json').key",
      'local.json': '{ "key": "open-sesame" }',
    },
    'const g = (x) => "none"',
    'local.json',
  ],
  [
    'Python',
    { 'a.py': 'from local import KEY\ndef f(x):\n    return KEY', 'local.py': 'KEY = "open-sesame"' },
    'def g(x):\n    return "none"',
    'local.py',
  ],
])('%s that imports a file that git ignores is not run', async (_language, files, reply, ignored) => {
  const { audit } = await contest({ ...files, '.gitignore': 'local.*' }, [reply, reply, reply])
  expect(JSON.stringify(audit)).not.toContain('open-sesame')
  expect(audit.execution).toEqual({ status: 'not-executed', reason: expect.stringContaining(ignored) })
})

test('a private TypeScript function runs with its imports, and its test fails until the code is mended', async () => {
  const source = (operator: string) =>
    `import { LIMIT } from './limit.js'\nasync function f(x: number) { return x ${operator} LIMIT }\nf(40)`
  const files = { 'src/a.ts': source('>'), 'src/limit.ts': 'export const LIMIT: number = 40' }
  const { root, audit } = await contest(files, [
    'const g = (x) => x >= 40',
    'not code at all',
    'function g(x) { return !(x < 40) }',
  ])
  expect(audit.execution).toMatchObject({ counterexamples: [{ args: [40], actual: { value: false }, agreeing: 2 }] })
  const { contents, command, file } = generatedTest({ ...audit, text: '"); throw 1 /* ${x}\n' }, false)!
  // The same test beside a mended copy of the code, so that one vitest run shows both.
  const mended = {
    'src/b.ts': source('>='),
    [file.replace('X-001', 'mended')]: contents[file].replace('src/a.ts', 'src/b.ts'),
  }
  writeFiles(root, { ...contents, ...mended })
  const args = [
    packagePath('node_modules/vitest/vitest.mjs'),
    ...command.split(' ').slice(2, -1),
    '--reporter=json',
    '--pool=threads',
  ]
  const { testResults } = JSON.parse(spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' }).stdout)
  const statuses = testResults.map(
    ({ name, assertionResults }: any) => `${name.split('/').at(-1)} ${assertionResults[0]?.status}`,
  )
  expect(statuses.toSorted()).toEqual(['X-001.audit.mjs failed', 'mended.audit.mjs passed'])
})

test.runIf(hasPython)('a Python method runs, shrinks, and its test fails until the code is mended', async () => {
  const source = (body: string) => `from .unit import ONE\nclass C:\n    def m(self, xs):\n        return ${body}\n`
  const files = { 'app/a.py': `import not_installed\n${source('sum(set(xs)) * ONE')}`, 'app/unit.py': 'ONE = 1' }
  const parameters = [{ type: 'array', items: { type: 'integer', minimum: 1, maximum: 1 } }]
  const { root, audit } = await contest(files, ['```python\ng = sum\n```'], { target: 'C.m', parameters })
  expect(audit.execution).toMatchObject({
    counterexamples: [{ args: [[1, 1]], actual: { value: 1 }, expected: { value: 2 } }],
  })
  const { contents, file } = generatedTest({ ...audit, text: '"""\\\n' }, false)!
  const run = (body: string) => (
    writeFiles(root, { ...contents, 'app/a.py': source(body) }),
    spawnSync('python3', ['-B', file], { cwd: root, encoding: 'utf8' })
  )
  expect(run('sum(set(xs))').stderr).toContain('AssertionError: 1 != 2')
  expect(run('sum(xs)').status).toBe(0)
})

test.each([
  ['a.rs', 'fn f() {}', 'g', /only JavaScript, TypeScript and Python/],
  ['a.js', 'const LIMIT = 3', 'g', /no region holds a whole function/],
  ['a.js', 'const f = (x) => Math.random()', 'const g = (x) => x', /different results for one input/],
  ['a.js', 'const f = (x) => x', 'const g = (x) => x.y.z', /only 0 of 3 reconstructions/],
  [
    'a.js',
    "import db from 'absent'\nconst f = (x) => { try { return db.get(x) } catch { return 0 } }",
    'const g = (x) => x',
    /it uses absent/,
  ],
])('%s %j is not executed, and says why', async (file, source, reply, reason) => {
  expect((await contest({ [file]: source }, [reply])).execution).toEqual({
    status: 'not-executed',
    reason: expect.stringMatching(reason),
  })
})

test.each([
  [
    'a.js',
    (path: string) => `const fs = require('fs')\nconst f = (x) => fs.writeFileSync('${path}', '')`,
    /it uses fs/,
  ],
  ...(hasPython
    ? [['a.py', (path: string) => `def f(x):\n    return open("${path}", "w").write("")`, /side effects/] as const]
    : []),
])('even unconfined, %s cannot write a file', async (file, source, reason) => {
  const path = join(scratchFolder(), 'written')
  const { execution } = await contest({ [file]: source(path) }, ['g'], { sandbox: 'off' })
  expect([execution, existsSync(path)]).toEqual([
    { status: 'not-executed', reason: expect.stringMatching(reason) },
    false,
  ])
})

test.runIf(hasPython)('executed code gets no key from the environment or from a .env file', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-dummy')
  onTestFinished(() => void vi.unstubAllEnvs())
  const read = (way: string) =>
    contest({ 'a.py': `import os\ndef f(x):\n    return ${way}`, '.env': 'KEY=sk-dummy' }, ['g = lambda x: "unset"'])
  expect((await read('os.environ.get("OPENAI_API_KEY", "unset")')).execution).toMatchObject({ counterexamples: [] })
  expect((await read('open(os.path.dirname(__file__) + "/.env").read()')).execution).toMatchObject({
    reason: expect.stringContaining('.env file'),
  })
})

test('a call that never ends costs only its own program its answers', async () => {
  const program = (entry: string) => ({ module: { path: '/a.js', code: '', links: {} }, entry })
  const programs = [program('() => { for (;;); }'), program('7')]
  const harness = 'const observe = (call) => call()'
  const limits = { callMs: 50, loadMs: 60_000, batchMs: 60_000 }
  const columns = await runJob(
    { runtime: 'JavaScript', harness, modules: {}, programs, inputs: [[]], ...limits },
    z.unknown(),
    (command, given) => runProcess(command, { ...given, cwd: scratchFolder() }),
  )
  expect(columns).toEqual([{ problem: 'a call did not return in time' }, { problem: 'it is not a function' }])
})

test.runIf(hasPython)('Python source runs in the encoding that it declares', async () => {
  const source = '# coding: latin-1\ndef f(x):\n    return "caf\xe9"\n'
  const bytes = Buffer.from(source, 'latin1')
  const cwd = scratchFolder()
  const root = scratchFolder({ 'a.py': bytes })
  const evaluate = await evaluatorFor(
    { root, target: { file: 'a.py', name: 'f' } as never, source: bytes.toString(), reconstructions: [] },
    { cwd, sandbox: 'auto', signal: undefined },
  )
  expect(await evaluate([[0]])).toMatchObject([{ real: { value: 'café' } }])
})

test('a field that only the real code returns is no counterexample, but a wrong tier still is', async () => {
  const real = (limit: number) => ({ 'a.js': `export function f(n) { return { tier: n > ${limit}, model: 'm' } }` })
  const version = ['function g(n) { return { tier: n > 3 } }']
  expect((await contest(real(3), version)).execution).toMatchObject({ counterexamples: [], ignored: ['model'] })
  expect((await contest(real(4), version)).execution).toMatchObject({
    counterexamples: [{ args: [4], actual: { value: { tier: false } }, expected: { value: { tier: true } } }],
  })
})
