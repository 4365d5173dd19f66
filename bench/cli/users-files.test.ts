import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { packagePath } from '../files/package.js'
import { cleanEnv, cliPath, runCli } from '../testing/cli.js'
import { scratchFolder, writeFiles } from '../testing/scratch.js'

const suite = `import { experiment } from 'intentbench'
experiment('s', {
  tasks: [{ id: 't' }],
  arms: { a: (task, trial) => trial.attach('note.txt', 'ours') },
  score: () => ({ passed: true }),
})`
const spec = '# Spec\n\nThe app MUST log in.\n'
const read = (...parts) => readFileSync(join(...parts), 'utf8')
const cp1252 = (text) => Buffer.from(text, 'latin1')

async function expectRefusal(cwd, name, args) {
  writeFiles(cwd, { [name]: 'mine' })
  expect(await runCli(args, { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`${name}: intentbench did not write this`),
  })
  expect(read(cwd, name)).toBe('mine')
}

test.for([
  ['results/report.html', 'run s.suite.ts'],
  ['junit.xml', 'run s.suite.ts --junit junit.xml'],
  ['out/checklist.md', 'checklist spec.md --out out'],
  ['generated/fuzz/seeds.test.ts', 'fuzz --n 1 --gen-tests'],
  ['generated/specs/spec.md.test.ts', 'learn spec.md'],
  ['plan.json', 'simplify plan --profile profile.yaml --baseline old --candidate new'],
  ['dataset.jsonl', 'dataset --replay general.jsonl --force'],
])("the user's %s is not replaced by %s", async ([name, command]) => {
  const trees = {
    'old/a.py': 'a = 1',
    'new/a.py': 'a = 2',
    'profile.yaml': 'checks: [{id: unit, command: "a {junit}"}]',
  }
  await expectRefusal(scratchFolder({ 's.suite.ts': suite, 'spec.md': spec, ...trees }), name, command.split(' '))
})

test('a run adds only its results to a Python project', async () => {
  const cwd = scratchFolder({ 's.suite.ts': suite, 'pyproject.toml': '' })
  expect((await runCli(['run', 's.suite.ts'], { cwd })).exitCode).toBe(0)
  expect(readdirSync(cwd)).toEqual(['pyproject.toml', 'results', 's.suite.ts'])
})

// Only a mount is read-only for root too.
const canMount = !(await execa('bwrap', ['--dev-bind', '/', '/', 'true'], { reject: false })).failed

test.skipIf(!canMount)('a read-only --out is called so', async () => {
  const cwd = scratchFolder({ 's.suite.ts': suite, 'disk/a': '' })
  const mounts = ['--dev-bind', '/', '/', '--ro-bind', join(cwd, 'disk'), join(cwd, 'disk')]
  const run = [process.execPath, cliPath, 'run', 's.suite.ts', '--out', 'disk/new/results']
  const { stderr } = await execa('bwrap', [...mounts, ...run], {
    cwd,
    env: cleanEnv(),
    extendEnv: false,
    reject: false,
  })
  expect(stderr).toContain('cannot write: the file system is read-only')
})

test("a second run moves the first aside, and neither it nor analyze nor compare touches the user's files", async () => {
  const cwd = scratchFolder({ 's.suite.ts': suite, 'results/runs/2024/log.txt': 'mine' })
  const run = () => runCli(['run', 's.suite.ts', '--junit', 'junit.xml'], { cwd })
  expect([(await run()).exitCode, (await run()).exitCode]).toEqual([0, 0])
  const [earlier] = readdirSync(join(cwd, 'results/earlier'))
  expect(readdirSync(join(cwd, 'results/earlier', earlier, 'runs'))).toEqual(['s'])
  expect(read(cwd, 'results/runs/2024/log.txt')).toBe('mine')

  copyFileSync(join(cwd, 'results/results.raw.json'), join(cwd, 'copy.json'))
  await expectRefusal(cwd, 'results.md', ['analyze', 'copy.json'])
  await expectRefusal(cwd, 'both/results.json', ['compare', 'results', 'results', '--out', 'both'])
})

test('a checklist replaces an earlier one', async () => {
  const cwd = scratchFolder({ 'spec.md': spec, 'next.md': `${spec}\nIt MUST log out.\n` })
  for (const name of ['spec.md', 'next.md']) await runCli(['checklist', name, '--out', 'out'], { cwd })
  expect(read(cwd, 'out/checklist.md')).toContain('log out')
})

test.for([
  { place: 's.suite.ts:1', files: { 's.suite.ts': cp1252(`// café\n${suite}`) } },
  {
    place: 'prompt.mjs:1',
    files: { 's.suite.ts': `import './prompt.mjs'\n${suite}`, 'prompt.mjs': cp1252("export default 'café'") },
  },
  {
    place: 'k.ts:1',
    files: {
      's.suite.ts': suite,
      'intentbench.config.ts': "export { default } from './k.js'",
      'k.ts': cp1252("export default { model: 'é' }"),
    },
  },
  { place: 'p.md:2', files: { 's.suite.ts': `import './p.md?raw'\n${suite}`, 'p.md': cp1252('a\ncafé') } },
])('a suite that would load garbled is refused, naming $place', async ({ place, files }) => {
  expect(await runCli(['run', 's.suite.ts'], { cwd: scratchFolder(files) })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`${place}: this file is not valid UTF-8`),
  })
})

test("under the user's own vitest, a garbled import gives no result", async () => {
  const config = { test: { include: ['*.suite.ts'], reporters: ['default', 'intentbench/reporter'] } }
  const cwd = scratchFolder({
    's.suite.ts': `import './tasks.json'\n${suite}`,
    'tasks.json': cp1252('["café"]'),
    'vitest.config.mjs': `export default ${JSON.stringify(config)}`,
  })
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(packagePath(), join(cwd, 'node_modules/intentbench'))
  const options = { cwd, env: cleanEnv(), extendEnv: false, reject: false }
  const { exitCode, stderr } = await execa(
    process.execPath,
    [packagePath('node_modules/vitest/vitest.mjs'), 'run'],
    options,
  )
  expect(stderr).toContain('tasks.json:1: this file is not valid UTF-8')
  expect([exitCode === 0, existsSync(join(cwd, 'results/results.md'))]).toEqual([false, false])
})

test('a million trials are refused', async () => {
  const cwd = scratchFolder({ 's.suite.ts': suite })
  expect(await runCli(['run', 's.suite.ts', '--repeats', '1000000', '--dry-run'], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('This run has 1,000,000 trials'),
  })
})
