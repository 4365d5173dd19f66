import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { buildChecklist } from '../bench/specs/engine/build.js'
import { evaluate } from '../bench/specs/evaluator/evaluate.js'
import { scanReference } from '../bench/specs/evaluator/scan.js'
import { fuzz, seedsFrom } from '../bench/specs/fuzz/fuzz.js'
import { builtInEngine } from '../bench/specs/runner.js'
import type { Spec } from '../bench/project/index.js'
import { corpusSpecs } from '../bench/specs/synthesis/corpus.js'
import { blueprintArbitrary, specArbitrary } from '../bench/specs/synthesis/random.js'
import { renderSpec } from '../bench/specs/synthesis/render.js'

const runs = { seed: 1, numRuns: 30 }
const itemsOf = (spec: Spec) => buildChecklist(spec).items.map(({ id, text }) => `${id} ${text}`)

test('500 seeds: every planted requirement is recovered, and no distractor', async () => {
  expect(await fuzz(builtInEngine, seedsFrom(0, 500))).toMatchObject({ passed: 500, failures: [] })
})

test('determinism: the same spec gives the same bytes, whatever ran in between', () => {
  const property = fc.property(specArbitrary, specArbitrary, (spec, other) => {
    const first = JSON.stringify(buildChecklist(spec))
    buildChecklist(other)
    expect(JSON.stringify(buildChecklist(spec))).toBe(first)
  })
  fc.assert(property, runs)
})

test('monotonicity: adding a section anywhere never removes an item or changes its id', () => {
  const property = fc.property(blueprintArbitrary, (whole) => {
    const statements = whole.statements.filter(({ section }) => section !== whole.statements[0].section)
    // The DSL's steps and components follow the number of statements and sections, so only tier 1 keeps them fixed.
    const tier = whole.tier === 0 ? 0 : 1
    const [before, after] = [
      { ...whole, tier, statements },
      { ...whole, tier },
    ].map((plan) => itemsOf(renderSpec(plan, 'a')))
    expect(after).toEqual(expect.arrayContaining(before))
    expect(after.length).toBeGreaterThan(before.length)
  })
  fc.assert(property, runs)
})

test('monotonicity: a section in another style never removes an item', () => {
  const markdown = blueprintArbitrary.map((plan) => renderSpec({ ...plan, tier: 0, layout: 'markdown' }, 'a'))
  const property = fc.property(markdown, markdown, (spec, more) => {
    expect(itemsOf({ ...spec, text: `${spec.text}\n${more.text}` })).toEqual(expect.arrayContaining(itemsOf(spec)))
  })
  fc.assert(property, runs)
})

test('monotonicity: adding any key of the DSL never removes an item', () => {
  const whole = parse(corpusSpecs()[31].text)
  const itemsWith = (keys: string[]) =>
    itemsOf({ name: 'a.json', text: JSON.stringify(Object.fromEntries(keys.map((key) => [key, whole[key]]))) })
  const property = fc.property(fc.shuffledSubarray(Object.keys(whole), { minLength: 1 }), (keys) => {
    expect(itemsWith(keys)).toEqual(expect.arrayContaining(itemsWith(keys.slice(1))))
  })
  fc.assert(property, runs)
})

test('each requirement has the level and the line that it was planted with, and each item is sound', () => {
  const property = fc.property(specArbitrary, (spec) => {
    const checklist = buildChecklist(spec)
    const { requirements, quality_ratio } = evaluate(checklist, spec.reference)
    expect(quality_ratio).toBe(1)
    for (const { items, priority, line } of requirements) {
      // In the DSL, a planted name can also stand on an earlier line.
      expect(checklist.items[items[0]]).toMatchObject(spec.tier === 0 ? { priority, line } : { priority })
    }
  })
  fc.assert(property, runs)
})

test('no text makes the engine or the evaluator throw', () => {
  const piece = fc.constantFrom(
    ...'MUST |shall|\n|\n\n|# |- |1. |```|`|:|. |   |\f|[Page 1]|<!--|Acceptance Criteria|WHEN |é|a '.split('|'),
    '|',
  )
  const property = fc.property(
    fc.array(piece, { maxLength: 60, size: 'max' }),
    fc.constantFrom('a.md', 'a.txt'),
    (pieces, name) => {
      const spec = { name, text: pieces.join('') }
      expect(evaluate(buildChecklist(spec), scanReference(spec)).score).toBeLessThanOrEqual(1)
    },
  )
  fc.assert(property, { ...runs, numRuns: 200 })
})
