import { copyFileSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { readWithImports } from '../experiment/index.js'
import { cleanEnv, cliPath, runCli, sharedRun } from '../testing/cli.js'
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

/** What a command says with a file of the user's in its way, and what is left of that file. */
async function withUsersFile(cwd, name, args) {
  writeFiles(cwd, { [name]: 'mine' })
  return { ...(await runCli(args, { cwd })), left: read(cwd, name) }
}

const refusalOf = (name) => ({
  exitCode: 2,
  stderr: expect.stringContaining(`${name}: intentbench did not write this`),
  left: 'mine',
})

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
  const cwd = scratchFolder({ 's.suite.ts': suite, 'spec.md': spec, ...trees })
  expect(await withUsersFile(cwd, name, command.split(' '))).toMatchObject(refusalOf(name))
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

describe('two runs in a Python project', () => {
  const seen = sharedRun(async () => {
    const cwd = scratchFolder({ 's.suite.ts': suite, 'pyproject.toml': '', 'results/runs/2024/log.txt': 'mine' })
    const run = async () => (await runCli(['run', 's.suite.ts', '--junit', 'junit.xml'], { cwd })).exitCode
    const exitCodes = [await run(), await run()]
    const entries = readdirSync(cwd)
    const [earlier] = readdirSync(join(cwd, 'results/earlier'))
    copyFileSync(join(cwd, 'results/results.raw.json'), join(cwd, 'copy.json'))
    return {
      exitCodes,
      entries,
      moved: readdirSync(join(cwd, 'results/earlier', earlier, 'runs')),
      log: read(cwd, 'results/runs/2024/log.txt'),
      analyze: await withUsersFile(cwd, 'results.md', ['analyze', 'copy.json']),
      compare: await withUsersFile(cwd, 'both/results.json', ['compare', 'results', 'results', '--out', 'both']),
    }
  })

  test('add only their results', async () => {
    expect((await seen()).entries).toEqual(['junit.xml', 'pyproject.toml', 'results', 's.suite.ts'])
  })

  test("move the first aside, without the user's files among its own", async () => {
    expect(await seen()).toMatchObject({ exitCodes: [0, 0], moved: ['s'], log: 'mine' })
  })

  test.for([
    ['analyze', 'results.md'],
    ['compare', 'both/results.json'],
  ])("are not reported by %s over the user's %s", async ([command, name]) => {
    expect((await seen())[command]).toMatchObject(refusalOf(name))
  })
})

test('a checklist replaces an earlier one', async () => {
  const cwd = scratchFolder({ 'spec.md': spec, 'next.md': `${spec}\nIt MUST log out.\n` })
  for (const name of ['spec.md', 'next.md']) await runCli(['checklist', name, '--out', 'out'], { cwd })
  expect(read(cwd, 'out/checklist.md')).toContain('log out')
})

test.for([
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
])('a suite that would load garbled is refused, naming $place', async ({ place, files }) => {
  expect(await runCli(['run', 's.suite.ts'], { cwd: scratchFolder(files) })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`${place}: this file is not valid UTF-8`),
  })
})

test.for([
  { place: 's.suite.ts:1', files: { 's.suite.ts': cp1252(`// café\n${suite}`) } },
  { place: 'p.md:2', files: { 's.suite.ts': `import './p.md?raw'\n${suite}`, 'p.md': cp1252('a\ncafé') } },
])("a suite's sources are not read garbled, at $place", ({ place, files }) => {
  const file = join(scratchFolder(files), 's.suite.ts')
  expect(() => readWithImports(file)).toThrow(`${place}: this file is not valid UTF-8`)
})
