import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { toBytes } from '../bench/edits/bytes.js'
import { applyReply, synthesizeDiff, withChanges, type FileChange } from '../bench/edits/index.js'
import { damagedReply, damages, scenarios } from '../bench/testing/damaged-reply.js'
import { scratchFolder } from '../bench/testing/scratch.js'

// EDIT_CASES=1000000 runs them at length; EDIT_SEED tries other cases.
const cases = Number(process.env.EDIT_CASES ?? 3000)
const seed = Number(process.env.EDIT_SEED ?? 1)
const timeout = Math.max(120_000, cases * 20)
const FILES_PER_PATCH = 100

test('a damaged reply gives the intended bytes or a refusal, never a third thing', { timeout }, () => {
  const mended = new Set()
  fc.assert(
    fc.property(scenarios, (scenario) => {
      const { before, intended, reply, done } = damagedReply(scenario)
      const result = applyReply(reply, { 'f.txt': before })
      if (result.outcome === 'refused') return
      const after = result.changes[0]?.after ?? before
      if (after !== intended) expect({ before, reply, after }).toEqual({ before, reply, after: intended })
      for (const damage of done) mended.add(damage)
    }),
    { seed, numRuns: cases },
  )
  // An applier that refused everything would pass the property too.
  expect(damages.filter((damage) => !mended.has(damage) && damage !== 'cut')).toEqual(['typo'])
})

const lines = fc.constantFrom(
  'a',
  'b',
  '',
  ' ',
  '\ta',
  'é🦊',
  '-- x',
  '++ y',
  '--- a/x',
  '+++ b/x',
  '@@ -1 +1 @@',
  '\\ No newline at end of file',
  '```',
  'a\fb',
  'a\rb',
  '\uFEFF',
  'diff --git a/x b/x',
)
const ending = fc.constantFrom('\n', '\n', '\n', '\r\n')
const textOf = (line: fc.Arbitrary<string>) =>
  fc
    .tuple(fc.array(fc.tuple(line, ending), { maxLength: 14, size: 'max' }), fc.oneof(fc.constant(''), line))
    .map(([ended, last]) => ended.flat().join('') + last)
const anyText = fc.oneof(
  { weight: 9, arbitrary: textOf(lines) },
  textOf(fc.oneof(lines, fc.constantFrom('caf\udce9', '\0'))),
)
const name = fc.constantFrom(
  'f',
  'a b.txt',
  'thé 🦊',
  'q"uote',
  'back\\slash',
  'tab\there',
  'new\nline',
  ' lead',
  'trail ',
  '-dash',
  'a/b',
  'x b/y',
  'dev/null',
  '$(x);*',
)

const change = fc.record({
  kind: fc.constantFrom('edit', 'edit', 'edit', 'create', 'delete', 'move', 'move and edit'),
  name,
  other: name,
  shared: anyText,
  before: anyText,
  after: anyText,
})

function changesFor(folder: number, { kind, name: own, other, shared, before, after }: any): FileChange[] {
  const [path, moved] = [`${folder}/${own}`, `${folder}-to/${other}`]
  if (kind === 'create') return [{ path, before: null, after }]
  if (kind === 'delete') return [{ path, before, after: null }]
  if (kind === 'edit') return [{ path, before: shared + before + shared, after: shared + after + shared }]
  return [
    { path, before, after: null },
    { path: moved, before: null, after: kind === 'move' ? before : after, movedFrom: path },
  ]
}

const filesBefore = (changes: FileChange[]) =>
  Object.fromEntries(changes.flatMap(({ path, before }) => (before === null ? [] : [[path, before]])))

function afterGitApply(files: Record<string, string>, diff: string) {
  const root = scratchFolder(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, toBytes(text)])))
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CEILING_DIRECTORIES: join(root, '..') }
  if (diff !== '') execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: root, input: diff, env, stdio: 'pipe' })
  const found = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
  const after = Object.fromEntries(found.map((file) => [relative(root, file), readFileSync(file, 'latin1')]))
  rmSync(root, { recursive: true })
  return after
}

test('git applies a synthesized diff, and gets the same bytes', { timeout }, () => {
  fc.assert(
    fc.property(fc.array(change, { minLength: FILES_PER_PATCH, maxLength: FILES_PER_PATCH }), (generated) => {
      const changes = generated.flatMap((each, index) => changesFor(index, each))
      const files = filesBefore(changes)
      const intended = Object.entries(withChanges(files, changes)).map(([path, text]) => [
        path,
        toBytes(text).toString('latin1'),
      ])
      expect(afterGitApply(files, synthesizeDiff(changes))).toEqual(Object.fromEntries(intended))
    }),
    { seed, numRuns: Math.ceil(cases / 10 / FILES_PER_PATCH), endOnFailure: true },
  )
})

test('a synthesized diff, sent as a reply, gives the same bytes or a refusal', { timeout }, () => {
  // A BOM is the one thing that the applier moves and git does not: it stays first.
  const text = textOf(lines.filter((line) => line !== '\uFEFF'))
  let applied = 0
  fc.assert(
    fc.property(text, text, text, (shared, old, fresh) => {
      const [before, after] = [shared + old + shared, shared + fresh + shared]
      const result = applyReply(synthesizeDiff([{ path: 'f', before, after }]), { f: before })
      if (result.outcome === 'refused') return
      expect(result.changes[0]?.after).toBe(after)
      applied++
    }),
    { seed, numRuns: cases / 10 },
  )
  expect(applied).toBeGreaterThan(cases / 11)
})
