import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import type { Checklist, OfferedChecklist } from '../checklist.js'
import { buildChecklist } from '../engine/build.js'
import type { Engine } from '../runner.js'
import type { Spec } from '../../project/index.js'
import { corpusSpecs } from '../synthesis/corpus.js'
import { randomSpec } from '../synthesis/random.js'
import { fuzz, seedsFrom } from './fuzz.js'

/** The built-in engine with a fault. It has a command, so that only its first failure is shrunk. */
function faulty(change: (checklist: Checklist, spec: Spec) => OfferedChecklist): Engine {
  return {
    command: "my 'engine'",
    concurrency: 1,
    run: async (spec) => ({ checklist: change(buildChecklist(spec), spec) }),
  }
}

const reworded = <Entry extends { text: string }>(entries: Entry[], pattern: RegExp) =>
  entries.map((entry) => ({ ...entry, text: entry.text.replace(pattern, '') }))
const NEGATION = / (?:not|never)\b/gi

const faults: Record<string, [Engine, RegExp]> = {
  'emits nothing': [faulty(() => ({ items: [] })), /no item/],
  'emits a fixed list': [faulty(() => buildChecklist(corpusSpecs()[31])), /missed a requirement/],
  'drops negations': [faulty(({ items }) => ({ items: reworded(items, NEGATION) })), /negation/],
  'drops negations from its requirements': [
    faulty(({ items, requirements }) => ({ items, requirements: reworded(requirements, NEGATION) })),
    /in "requirements", changed the negation/,
  ],
  'drops conditions': [faulty(({ items }) => ({ items: reworded(items, / (?:if|when|unless) [^,]*/g) })), /condition/],
  'turns demands into permissions': [
    faulty(({ items }) => ({
      items: items.map((item) => ({ ...item, text: item.text.replace(/ will (?!not|never)/, ' may ') })),
    })),
    /lost a condition, bound or obligation/,
  ],
  'drops a section': [
    faulty(({ items, requirements }) => ({
      items: items.filter(({ ptr }) => dirname(ptr) !== dirname(requirements[0].ptr)),
    })),
    /missed a requirement/,
  ],
  'takes "Mustard" for a MUST': [
    faulty(({ items }, { text }) => ({
      items: [...items, ...(text.includes('Mustard') ? [{ text: 'Ensure mustard is yellow.' }] : [])],
    })),
    /took a distractor/,
  ],
}

test.for(Object.keys(faults))('fuzzing fails for an engine that %s', async (name) => {
  const [engine, problem] = faults[name]
  const { total, passed, failures } = await fuzz(engine, seedsFrom(54, 10))
  expect(passed).toBe(total - failures.length)
  expect(failures.flatMap(({ problems }) => problems)).toContainEqual(expect.stringMatching(problem))
})

test('a failure is shrunk, and its seed replays it', async () => {
  const [engine] = faults['drops negations']
  const [failure] = (await fuzz({ ...engine, command: undefined }, seedsFrom(40, 1))).failures
  expect(failure.replay).toBe('intentbench fuzz --n 1 --seed 40')
  expect(failure.shrunk?.text).toMatch(/^Access\n\n[^.]+ not [^.]+\.\n$/)
  expect(randomSpec(40).text.length).toBeGreaterThan(300)
  expect((await fuzz(engine, [40])).failures[0]).toMatchObject({
    problems: failure.problems,
    replay: `intentbench fuzz --n 1 --seed 40 --engine 'my '\\''engine'\\'''`,
  })
})

test('the corpus has eight different specs in each of four tiers, and tier 3 has every key', () => {
  const specs = corpusSpecs()
  expect(specs.map(({ tier }) => tier)).toEqual([0, 1, 2, 3].flatMap((tier) => Array(8).fill(tier)))
  expect(new Set(specs.map(({ text }) => text)).size).toBe(32)
  expect(Object.keys(JSON.parse(specs[31].text))).toEqual([
    ...'metadata model sections invariants instructions codegen_targets execution pointer_map'.split(' '),
    ...'agents artifact_contract pipeline'.split(' '),
  ])
})
