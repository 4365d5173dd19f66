import { readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import { scratchFolder, writeFiles } from '../testing/scratch.js'
import { scanTree, whyNoSandbox } from '../workspace/index.js'

const noSandbox = (await whyNoSandbox()) !== undefined
const RUN = { 'recorded/journal.jsonl': '{"schemaVersion":1,"plans":[]}\n', 'recorded/runs/a/diff.patch': 'ANSWER' }

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

async function trial(tasks, command, options = {}) {
  const out = scratchFolder()
  const rig = await testRig({ tasks, arms: { agent: { command } }, ...options }, { out })
  const record = await rig.run('sum', 'agent')
  const files = [...scanTree(out)].filter(([, { kind }]) => kind === 'file')
  return { record, stored: files.map(([path]) => readFileSync(join(out, path), 'utf8')).join('\n') }
}

const inFixture = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`fixtures/sum/${path}`, text]))

test("no part of a long key is stored from an agent's last words", async () => {
  const key = `sk-proj-${'Zx81KqPw02LmV'.repeat(12)}`
  vi.stubEnv('A_KEY', key)
  const command = 'echo "401 Incorrect API key provided, see the manual: $A_KEY" >&2; exit 1'
  const { stored } = await trial(sumBench(), command, { agentEnv: ['A_KEY'] })
  expect(stored).toContain('manual: [redacted]')
  expect(stored).not.toContain('Zx81')
})

test('a dump of the environment is stored without its secrets', async () => {
  const env = { WHATEVER: 'Zx81KqPw02LmVb', DATABASE_URL: 'postgres://app:Zx81@db/shop' }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  const { stored } = await trial(sumBench(), 'env > debug.log', { agentEnv: Object.keys(env) })
  expect(stored).toContain('+DATABASE_URL=postgres://app:[redacted]@db/shop')
  expect(stored).not.toContain('Zx81')
})

test('a password that is a word changes neither the copy nor the diff', async () => {
  vi.stubEnv('POSTGRES_PASSWORD', 'postgres')
  const tasks = sumBench(
    { oracle: { checks: ['test -f .env.test'] } },
    inFixture({ '.env.test': 'POSTGRES_PASSWORD=postgres' }),
  )
  const { record, stored } = await trial(tasks, 'echo "// postgres" >> src/sum.js')
  expect(record.status).toBe('passed')
  expect(stored).toContain('+// postgres')
})

test('ignored files stay out unless the task includes them, and the run names them', async () => {
  const said = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  const files = {
    '.gitignore': '.env*\n.npmrc',
    '.env.production': 'PRIVATE',
    '.npmrc': 'PRIVATE',
    '.env.ci': 'WANTED',
  }
  const { stored } = await trial(sumBench({ include: ['.env.ci'] }, inFixture(files)), 'cat .env* .npmrc')
  expect(stored).toContain('WANTED')
  expect(stored).not.toContain('PRIVATE')
  expect(said.mock.calls.join()).toContain('Left out of the copies of sum: .env.production, .npmrc.')
})

test('an earlier run is neither copied nor part of the task', async () => {
  const tasks = sumBench({ fixture: '.' })
  const hash = async () => (await testRig({ tasks, arms: { A: {} } })).suite.taskHash('sum')
  const before = await hash()
  writeFiles(tasks, RUN)
  expect((await trial(tasks, 'cat recorded/runs/a/*')).stored).not.toContain('ANSWER')
  expect(await hash()).toBe(before)
})

test.skipIf(noSandbox)('code that a check runs cannot read an earlier run or ignored settings', async () => {
  const checks = ['cat {BENCH}/recorded/runs/a/* {BENCH}/fixtures/sum/.npmrc {BENCH}/note']
  const files = { ...RUN, note: 'VISIBLE', ...inFixture({ '.gitignore': '.npmrc', '.npmrc': 'PRIVATE' }) }
  const { stored } = await trial(sumBench({ oracle: { checks } }, files), FIX)
  expect(stored).toContain('VISIBLE')
  expect(stored).not.toMatch(/ANSWER|PRIVATE/)
})

const INSTALLED = {
  'pyproject.toml': '',
  'src/shop/__init__.py': '',
  'node_modules/sum/src/sum.js': 'ANSWER',
  'node_modules/alias/package.json': '{"name": "sum", "a": "ANSWER"}',
  'node_modules/.pnpm/sum@2/node_modules/sum/a.js': 'ANSWER',
  'node_modules/tool/node_modules/sum/a.js': 'ANSWER',
  'node_modules/tool/index.js': 'TOOL',
  'node_modules/.cache/compiled': 'ANSWER',
  '.venv/pyvenv.cfg': '',
  '.venv/lib/python3/site-packages/shop/a.py': 'ANSWER',
}

test.each(['auto', 'off'])("the project's own package leads to the copy's code (sandbox %s)", async (sandbox) => {
  const command = `cat $(find node_modules .venv -type f) node_modules/sum/src/sum.js`
  const { stored } = await trial(sumBench({}, inFixture(INSTALLED)), command, { sandbox })
  expect(stored).toMatch(/TOOL.*a - b/)
  expect(stored).not.toContain('ANSWER')
})

test.skipIf(noSandbox)('nor can it be read where PATH shows the original', async () => {
  const outside = scratchFolder({ ...INSTALLED, 'node_modules/.bin/a': '', '.venv/bin/a': '' })
  const folders = [`${outside}/node_modules`, `${outside}/.venv`]
  vi.stubEnv('PATH', [process.env.PATH, `${folders[0]}/.bin`, `${folders[1]}/bin`].join(delimiter))
  const tasks = sumBench({}, inFixture({ 'pyproject.toml': '', 'src/shop/__init__.py': '' }))
  const { stored } = await trial(tasks, `cat $(find ${folders.join(' ')} -type f)`, { agentMount: folders })
  expect(stored).toContain('TOOL')
  expect(stored).not.toContain('ANSWER')
})
