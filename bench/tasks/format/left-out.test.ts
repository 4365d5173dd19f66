import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { leftOutOf, leftOutOfCommit } from './left-out.js'

const filesOf = (paths) => Object.fromEntries(paths.map((path) => [path, '']))
const leftOut = (folder, include = []) => leftOutOf(folder, { include, ignored: [], omit: [] })
const git = (cwd, line) => execFileSync('sh', ['-c', `git init -q; ${line}`], { cwd })
const JOURNAL = '{"schemaVersion":1,"plans":[]}\n'

test('ignore files decide at every depth, however they were saved, and vendored dependencies stay', () => {
  const folder = scratchFolder({
    '.gitignore': '\uFEFF.env*\r\n!.env.test\r\n\r\n# notes\r\nbuild/\r\nvendor\r\n',
    '[web]/.gitignore': '/.npmrc\n*.log\n!build/\n',
    ...filesOf(['.env', '.env.test', 'build/a', 'vendor/a', 'a.log', '.npmrc']),
    ...filesOf(['[web]/.npmrc', '[web]/x/.npmrc', '[web]/x/a.log', '[web]/build/a', '[web]/.env.production']),
  })
  expect(leftOut(folder)).toEqual(['.env', '[web]/.env.production', '[web]/.npmrc', '[web]/x/a.log', 'build'])
})

test('what is tracked or included stays, even in an ignored folder', () => {
  const folder = scratchFolder({
    '.gitignore': '.env*\nout',
    ...filesOf(['.env', '.env.test', 'out/a', 'out/b', 'out/c/d']),
  })
  git(folder, 'git add -f .env.test out/a')
  expect(leftOut(folder, ['out/c/d'])).toEqual(['.env', 'out/b'])
})

test('the repository around a fixture has a say, unless it ignores the whole fixture', () => {
  const top = scratchFolder({ '.gitignore': '.env\nlocal/', ...filesOf(['app/.env', 'app/a', 'local/app/a']) })
  git(top, ':')
  expect([leftOut(join(top, 'app')), leftOut(join(top, 'local/app'))]).toEqual([['.env'], []])
})

test("a test's settings may share a password with the run, but not the model's key", () => {
  vi.stubEnv('DB_PASSWORD', 'Zx81KqPw02LmVb')
  vi.stubEnv('OPENAI_API_KEY', 'sk-0123456789')
  onTestFinished(() => void vi.unstubAllEnvs())
  const folder = scratchFolder({ '.env.test': 'DB_PASSWORD=Zx81KqPw02LmVb', '.env.local': 'K=sk-0123456789' })
  expect(leftOut(folder)).toEqual(['.env.local'])
})

test("a run is known by its content, and the user's files beside it stay", () => {
  const folder = scratchFolder({
    'any/name/journal.jsonl': JOURNAL,
    'docs/results.raw.json': '{\n"schemaVersion": 1,\n"mock": true',
    'kept/trajectory.json': '{\n  "schema_version": "ATIF-v1.8"',
    'diary/journal.jsonl': '{"day":1}',
    ...filesOf(['any/name/runs/a', 'docs/runs/a', 'docs/guide.md', 'kept/diff.patch', 'diary/runs/a']),
  })
  expect(leftOut(folder)).toEqual(['any/name', 'docs/results.raw.json', 'docs/runs', 'kept'])
})

describe.each([
  ['folder', leftOut],
  ['commit', (folder) => leftOutOfCommit(folder, []).toSorted()],
])('a %s', (_kind, leftOutIn) => {
  test("keeps neither another benchmark's answers nor exported tasks", () => {
    const folder = scratchFolder({
      'old/tasks/a.yaml': 'messy_request: Fix it',
      'ansible/tasks/a.yaml': 'name: Install',
      ...filesOf(['old/solutions/a.patch', 'old/checks/a.js', 'old/fixtures/a.js', 'ansible/checks/a']),
      ...filesOf(['harbor/a/.intentbench-export.json', 'harbor/a/solution/reference.patch']),
    })
    expect(leftOutIn(folder)).toEqual(['harbor/a', 'old/checks', 'old/solutions', 'old/tasks'])
  })

  test("does not keep the model's key", () => {
    vi.stubEnv('OPENAI_API_KEY', 'sk-0123456789')
    onTestFinished(() => void vi.unstubAllEnvs())
    expect(leftOutIn(scratchFolder({ 'api/.env': 'K=sk-0123456789', '.env.example': 'K=' }))).toEqual(['api/.env'])
  })
})
