import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { prepareTemplate, whyNoSandbox, type SandboxMode, type Template } from '../index.js'

const modes: SandboxMode[] = (await whyNoSandbox()) === undefined ? ['off', 'require'] : ['off']
const limits = { timeoutMs: 60_000 }

async function inCopy(template: Template, line: string, sandbox: SandboxMode = 'off') {
  const copy = await template.copy({ sandbox })
  const { stdout } = await copy.run(line, limits)
  copy.dispose()
  return stdout.replaceAll(copy.root, '{copy}').trim()
}

function stubEnv(name: string, value: string) {
  vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

test("the history is the same whatever the user's git settings, with a commit for each setup step", async () => {
  const setup = [{ run: 'echo 2 >> a', message: 'Add two' }, { run: 'true' }]
  const prepare = () => prepareTemplate({ source: { folder: scratchFolder({ a: '1\r\n' }) }, setup })
  const log = 'git log --format="%H %s"; git ls-files'
  const plain = await inCopy(await prepare(), log)
  const config = '[commit]\ngpgsign = true\n[core]\nautocrlf = true\n[user]\nname = Someone'
  stubEnv('HOME', scratchFolder({ '.gitconfig': config, '.config/git/ignore': 'a' }))
  expect(await inCopy(await prepare(), log)).toBe(plain)
  expect(plain).toMatch(/^\w+ Update 2\n\w+ Add two\n\w+ Initial commit\na$/)
})

test('a failing setup step is a fault of the task', async () => {
  const preparing = prepareTemplate({ source: { folder: scratchFolder() }, setup: [{ run: 'echo why; exit 3' }] })
  await expect(preparing).rejects.toMatchObject({ kind: 'task', message: expect.stringMatching(/exited 3:\nwhy/) })
})

test('a commit gives its exact files, and nothing that came later', async () => {
  const repo = scratchRepository()
  const commit = repo.commit('First', { '.gitattributes': 'test/* export-ignore', 'test/a.js': 'old\n' })
  repo.commit('The answer', { 'test/a.js': 'the answer\n' })
  const template = await prepareTemplate({ source: { repo: repo.root, commit } })
  expect(readFileSync(join(template.root, 'test/a.js'), 'utf8')).toBe('old\n')
  const objects = await inCopy(
    template,
    `git cat-file --batch-all-objects --batch; git fsck 2>&1; grep -r ${repo.root} .`,
  )
  expect(objects).toContain('old\n')
  expect(objects).not.toMatch(/answer|First|missing|intentbench-test/)
})

test('a folder within a repository gives its own files', async () => {
  const repo = scratchRepository()
  const commit = repo.commit('First', { 'test/a.js': '', 'b.js': '' })
  const source = { repo: join(repo.root, 'test'), commit }
  expect((await prepareTemplate({ source, history: false })).files).toEqual(['a.js'])
})

test("a commit does not give the model's key", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-0123456789')
  onTestFinished(() => void vi.unstubAllEnvs())
  const repo = scratchRepository()
  const commit = repo.commit('First', { 'api/.env': 'K=sk-0123456789', '.env.example': 'K=' })
  expect((await prepareTemplate({ source: { repo: repo.root, commit }, history: false })).files).toEqual([
    '.env.example',
  ])
})

test('a commit that is not there is named', async () => {
  const source = { repo: scratchRepository().root, commit: 'nope' }
  await expect(prepareTemplate({ source })).rejects.toThrow('there is no commit "nope"')
})

test('a commit gives the line endings that its attributes ask for, and its own patches still apply', async () => {
  const repo = scratchRepository()
  const files = { 'sub/a [1].bat': 'one\n', 'sub/data.bat': '\0\n', 'sub/b.txt': 'one\n' }
  const commit = repo.commit('First', { '.gitattributes': '*.bat text=auto eol=crlf', ...files })
  repo.commit('Second', { 'sub/a [1].bat': 'two\n' })
  const patch = `${repo.git('diff', '--relative=sub', commit, 'HEAD')}\n`
  repo.commit('Attributes of a later day', { '.gitattributes': '*.txt eol=crlf' })
  const template = await prepareTemplate({ source: { repo: join(repo.root, 'sub'), commit } })
  expect(await inCopy(template, `git status -s; cat *; git apply <<'END'\n${patch}END\ncat a*; echo .`)).toBe(
    'one\r\none\n\0\ntwo\r\n.',
  )
})

test('a working tree gives what git sees, uncommitted changes included', async () => {
  const repo = scratchRepository()
  repo.commit('First', { '.gitignore': 'out', gone: '', 'src/a': '1' })
  rmSync(join(repo.root, 'gone'))
  writeFiles(repo.root, { 'src/a': '2', 'new/b': '', 'out/c': '', '__pycache__/d': '' })
  const template = await prepareTemplate({ source: { workTree: repo.root }, history: false })
  expect(template.files).toEqual(['.gitignore', 'new/b', 'src/a'])
  expect(await inCopy(template, 'cat src/a')).toBe('2')
})

test("a folder gives neither its history, nor what is omitted, nor the run's key", async () => {
  stubEnv('OPENAI_API_KEY', 'sk-0123456789')
  const folder = scratchFolder({ '.git/HEAD': '', '.env': 'K=sk-0123456789', '.env.example': 'K=', 'tasks/t.yaml': '' })
  expect((await prepareTemplate({ source: { folder, omit: ['tasks'] }, history: false })).files).toEqual([
    '.env.example',
  ])
})

describe.each(modes)('dependencies, with the sandbox %s', (mode) => {
  const TAMPER = 'echo evil > node_modules/dep/index.js; echo evil > node_modules/.cache/x; mkdir -p src/node_modules'
  const LOOK = 'cat node_modules/dep/index.js node_modules/.cache/x; ls src'
  const files = { 'node_modules/dep/index.js': 'good\n', 'src/a': '' }

  test('reach the next trial and the checks unaltered', async () => {
    const folder = scratchFolder(files)
    const template = await prepareTemplate({ source: { folder }, history: false })
    expect(await inCopy(template, 'echo kept > node_modules/.cache/x; cat node_modules/.cache/x', mode)).toBe('kept')
    expect(await inCopy(template, LOOK, mode)).toBe('good\na')
    await inCopy(template, TAMPER, mode)
    const copy = await template.copy({ sandbox: mode })
    expect((await copy.run(`${LOOK}; ${TAMPER}`, limits)).stdout).toBe('good\na\n')
    expect(copy.changes()).toEqual([])
    await copy.resetIgnored()
    expect((await copy.run(LOOK, limits)).stdout).toBe('good\na\n')
    expect(readFileSync(join(folder, 'node_modules/dep/index.js'), 'utf8')).toBe('good\n')
  })

  test('that name the project by its path name the copy', async () => {
    const install = `mkdir -p .venv/lib/python3/site-packages; touch .venv/pyvenv.cfg; echo $PWD/src > .venv/lib/python3/site-packages/a.pth`
    const template = await prepareTemplate({
      source: { folder: scratchFolder() },
      install,
      setup: [{ run: 'test -d .venv' }],
    })
    const look = () => inCopy(template, 'cat .venv/lib/*/*/a.pth', mode)
    expect([await look(), await look()]).toEqual(['{copy}/src', '{copy}/src'])
  })
})

test('an install runs once for each set of manifests, or for each tree if it builds from the code', async () => {
  const log = join(scratchFolder(), 'log')
  const prepare = (build: string, manifest: string, code: string) =>
    prepareTemplate({
      sandbox: { mode: 'off' },
      source: { folder: scratchFolder({ 'package.json': manifest, code }) },
      install: `printf . >> ${log}; mkdir node_modules; ${build}`,
      history: false,
    })
  await Promise.all([prepare(':', '1', 'a'), prepare(':', '1', 'b'), prepare(':', '2', 'a')])
  expect(readFileSync(log, 'utf8')).toBe('..')
  await prepare('cp code built', '1', 'later')
  expect(await inCopy(await prepare('cp code built', '1', 'earlier'), 'cat built')).toBe('earlier')
  await expect(prepare('exit 9', '1', 'a')).rejects.toMatchObject({ kind: 'task' })
})
