import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { changedPaths, DEFAULT_IGNORED, prepareTemplate, runProcess, type TemplateOptions } from '../index.js'

const FILES = { '.gitignore': 'secret\n', 'a.js': 'one\ntwo\n', 'b.js': 'b\n', 'src/c.js': 'c\n', 'run.sh': 'true\n' }

async function after(line: string, options: Partial<TemplateOptions> = {}, files: Record<string, string> = FILES) {
  const template = await prepareTemplate({ source: { folder: scratchFolder(files) }, history: false, ...options })
  const copy = await template.copy({ sandbox: 'off' })
  onTestFinished(() => [copy, template].forEach((made) => made.dispose()))
  expect(await copy.run(line, { timeoutMs: 60_000 })).toMatchObject({ exitCode: 0 })
  return { copy, template, summary: copy.changes().map(({ kind, path }) => `${kind} ${path}`) }
}

test.each([
  ['touch a.js; mkdir empty; cp b.js x; mv x b.js', []],
  ['echo x > secret; rm b.js; chmod +x run.sh', ['deleted b.js', 'mode run.sh', 'added secret']],
  ['mv src lib', ['renamed lib/c.js']],
  ['cp -p b.js old; echo B > b.js; touch -r old b.js; rm old', ['modified b.js']],
  ['mv b.js ../b; ln -s ../b b.js; ln -s .. up', ['modified b.js', 'added up']],
  ['rm b.js; mkfifo b.js pipe', ['modified b.js', 'added pipe']],
  [
    'rm -r src b.js; echo x > src; mkdir b.js; echo y > b.js/z',
    ['deleted b.js', 'added b.js/z', 'added src', 'deleted src/c.js'],
  ],
  [
    'mkdir -p node_modules src/__pycache__ src/.git; touch node_modules/x src/__pycache__/y src/.git/z',
    ['added src/.git/z'],
  ],
  ['touch node_modules; mkdir src/coverage; touch src/coverage/x', ['added node_modules', 'added src/coverage/x']],
])('sees through `%s`', async (line, expected) => {
  expect((await after(line)).summary).toEqual(expected)
})

test('a commit hides nothing, and a poisoned .git is never run and is put back', async () => {
  const line = 'echo x >> a.js; git commit -qam stray; git config core.fsmonitor "touch ran"'
  const { copy, summary } = await after(line, { history: true })
  expect(summary).toEqual(['modified a.js'])
  await copy.resetIgnored()
  expect((await copy.run('git status --short; git log --format=%s', { timeoutMs: 60_000 })).output).toBe(
    ' M a.js\nInitial commit\n',
  )
})

test('in a large tree, an edit with a forged time and swapped folders are still seen', async () => {
  const many = Object.fromEntries(Array.from({ length: 400 }, (_, index) => [`many/${index}`, 'same']))
  const line = 'cp -p many/7 ../old; printf SAME > many/7; touch -r ../old many/7; mv x t; mv y x; mv t y'
  const { summary } = await after(line, {}, { ...many, 'x/f': '1', 'y/f': '2' })
  expect(summary).toEqual(['modified many/7', 'modified x/f', 'modified y/f'])
})

test('a copy that was removed whole is all deletions, and can still run checks', async () => {
  const { copy, summary } = await after('cd ..; rm -r repo')
  expect(summary).toHaveLength(5)
  expect(await copy.run('test -f a.js', { timeoutMs: 60_000 })).toMatchObject({ exitCode: 1 })
})

test("what was special in the template is nobody's change", async () => {
  expect((await after('true', { setup: [{ run: 'mkfifo pipe' }] })).summary).toEqual([])
})

test('the ignored list can be changed', async () => {
  const ignored = [...DEFAULT_IGNORED.filter((pattern) => pattern !== '.cache/'), 'out/', 'src/*.log']
  const { summary } = await after('mkdir out .cache; touch out/x .cache/y src/z.log z.log', { ignored })
  expect(summary).toEqual(['added .cache/y', 'added z.log'])
})

test('git applies the diff, and gets the same tree', async () => {
  const line = `printf 'one\\n2' > a.js; mv b.js 'b é.js'; chmod +x run.sh; rm src/c.js; touch empty; echo x > "$(printf 'bell\\a\\033"')"; ln -s a.js link; seq 5000 > .gitignore`
  const { copy, template } = await after(line)
  const other = await template.copy({ sandbox: 'off' })
  onTestFinished(() => other.dispose())
  expect(await runProcess('git apply', { cwd: other.root, stdin: copy.diff(), timeoutMs: 60_000 })).toMatchObject({
    exitCode: 0,
  })
  expect(other.changes()).toEqual(copy.changes())
  expect(other.diff()).toBe(copy.diff())
  expect(changedPaths(copy.changes())).toEqual(expect.arrayContaining(['b.js', 'b é.js']))
})

test('the diff is bounded, and says what it leaves out', async () => {
  const { copy } = await after(
    `printf 'a\\0' > 1.bin; dd if=/dev/null of=2.huge bs=1 seek=8000000000; for n in 3 4 5 6 7; do seq 9000 > $n; done`,
  )
  const diff = copy.diff(copy.changes(), { maxChars: 2000 })
  expect(diff.length).toBeLessThan(2100)
  expect(diff).toMatch(
    /2 after\n[^]*8000000000 after\n[^]*of this file's diff left out[^]*2 more changed files left out/,
  )
})

test('restore, write and overlay never follow a planted link', async () => {
  const outside = scratchFolder({ 'c.js': 'outside', extra: 'outside' })
  const { copy } = await after(
    `rm -r src b.js; ln -s ${outside} src; ln -s ${outside}/extra b.js; ln -s ${outside} test; touch new`,
  )
  copy.restore(['src/extra', 'src/c.js', 'new'])
  copy.write('b.js', 'b\n')
  copy.overlay(scratchFolder({ 'test/extra': 'hidden' }))
  expect(copy.changes()).toEqual([{ kind: 'added', path: 'test/extra' }])
  expect(['c.js', 'extra'].map((name) => readFileSync(join(outside, name), 'utf8'))).toEqual(['outside', 'outside'])
  expect(() => copy.write('../x', '')).toThrow('not inside the copy')
})

test('a disposed copy is gone, locked folders and all', async () => {
  const { copy } = await after('chmod 0 src')
  copy.dispose()
  expect(existsSync(copy.root)).toBe(false)
})
