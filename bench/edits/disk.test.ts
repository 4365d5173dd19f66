import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCli } from '../testing/cli.js'
import { scratchFolder } from '../testing/scratch.js'
import { applyToFolder } from './index.js'
import { writeChanges } from './write.js'

const patch = (body: string) => `*** Begin Patch\n${body}*** End Patch\n`
const update = (path: string, added = 'two') => patch(`*** Update File: ${path}\n-one\n+${added}\n`)
const read = (root: string, path: string) => readFileSync(join(root, path), 'latin1')

test('modes stay through an edit and a move, and nothing is left beside the files', () => {
  const root = scratchFolder({ 'run.sh': 'one\n', secret: 'one\n' })
  chmodSync(join(root, 'run.sh'), 0o775)
  chmodSync(join(root, 'secret'), 0o600)
  applyToFolder(root, update('run.sh') + patch('*** Update File: secret\n*** Move to: new/secret\n'))
  expect(['run.sh', 'new/secret'].map((path) => statSync(join(root, path)).mode & 0o777)).toEqual([0o775, 0o600])
  expect(readdirSync(root, { recursive: true }).toSorted()).toEqual(['new', 'new/secret', 'run.sh'])
})

test('bytes that are not UTF-8 survive, in the file and through its diff', () => {
  const files = { f: Buffer.from('caf\xe9\none\n', 'latin1') }
  const [root, twin] = [scratchFolder(files), scratchFolder(files)]
  expect(applyToFolder(root, update('f', 'é'))).toMatchObject({ reason: 'encoding' })
  const { diff } = JSON.parse(JSON.stringify(applyToFolder(root, update('f'))))
  execFileSync('git', ['apply'], { cwd: twin, input: diff })
  expect([read(root, 'f'), read(twin, 'f')]).toEqual(['caf\xe9\ntwo\n', 'caf\xe9\ntwo\n'])
})

test('no link leads an edit out of the root or into .git', () => {
  const top = scratchFolder({ 'outside/f': 'one\n', 'root/.git/config': 'one\n' })
  const root = join(top, 'root')
  const links = { out: '../outside', file: '../outside/f', dangling: '../outside/new', inner: '.git', loop: 'loop' }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name))
  const replies = [
    ...['out/f', 'file', 'inner/config', 'loop'].map((path) => update(path)),
    ...['out/new', 'dangling', 'inner/hook'].map((path) => patch(`*** Add File: ${path}\n+x\n`)),
  ]
  for (const reply of replies) expect(applyToFolder(root, reply), reply).toMatchObject({ reason: 'unsafe-path' })
  expect([read(top, 'outside/f'), read(root, '.git/config'), existsSync(join(top, 'outside/new'))]).toEqual([
    'one\n',
    'one\n',
    false,
  ])
})

test('a link inside the root stays a link, and a second hard link keeps the old bytes', () => {
  const root = scratchFolder({ real: 'one\n' })
  symlinkSync('real', join(root, 'alias'))
  linkSync(join(root, 'real'), join(root, 'hard'))
  expect(applyToFolder(root, update('alias') + update('real'))).toMatchObject({ reason: 'overlap' })
  expect(applyToFolder(root, patch('*** Delete File: alias\n'))).toMatchObject({ reason: 'unsupported' })
  expect(applyToFolder(root, update('alias'))).toMatchObject({ diff: expect.stringContaining('--- a/real') })
  expect([lstatSync(join(root, 'alias')).isSymbolicLink(), read(root, 'real'), read(root, 'hard')]).toEqual([
    true,
    'two\n',
    'one\n',
  ])
})

test('a write that fails half way is rolled back', () => {
  const root = scratchFolder({ a: 'one\n', b: 'one\n', c: 'changed meanwhile\n' })
  const changes = [
    { path: 'a', before: 'one\n', after: 'two\n' },
    { path: 'b', before: 'one\n', after: null },
    { path: 'deep/er/new', before: null, after: 'x\n' },
    { path: 'c', before: 'one\n', after: 'two\n' },
  ]
  expect(() => writeChanges(root, changes)).toThrow('c changed while the edit was being applied. No file was changed.')
  expect(
    readdirSync(root)
      .toSorted()
      .map((path) => [path, read(root, path)]),
  ).toEqual([
    ['a', 'one\n'],
    ['b', 'one\n'],
    ['c', 'changed meanwhile\n'],
  ])
})

test('the command prints the outcome, writes unless told not to, and exits 1 on a refusal', async () => {
  const root = scratchFolder({ f: 'one\r\n' })
  const apply = (input: string | Buffer, ...flags: string[]) => runCli(['apply', '--root', root, ...flags], { input })
  const dry = await apply(update('f'), '--dry-run', '--json')
  expect(JSON.parse(dry.stdout)).toEqual({
    outcome: 'repaired',
    repairs: [{ rung: 'line-endings', count: 1 }],
    diff: 'diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-one\r\n+two\r\n',
  })
  expect(read(root, 'f')).toBe('one\r\n')
  expect((await apply(Buffer.from(`\uFEFF${update('f')}`, 'utf16le'))).exitCode).toBe(0)
  expect(read(root, 'f')).toBe('two\r\n')
  const again = await apply(update('f'), '--json')
  expect([again.exitCode, JSON.parse(again.stdout)]).toMatchObject([
    1,
    { errorClass: 'SEMANTIC-DRIFT', rawBlock: '-one\n+two' },
  ])
})
