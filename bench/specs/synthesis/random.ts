import * as fc from 'fast-check'
import { pick, proseLayouts, shapes, type Blueprint, type Statement, type Tier } from './blueprint.js'
import { renderSpec, type SynthesizedSpec } from './render.js'
import { actions, bounds, conditions, rules, subjects } from './vocabulary.js'

const MOST_SECTIONS = 6
const placeIn = (list: readonly unknown[]): fc.Arbitrary<number> => fc.nat(list.length - 1)

const statementArbitrary: fc.Arbitrary<Statement> = fc.record({
  action: placeIn(actions),
  section: fc.nat(MOST_SECTIONS - 1),
  subject: placeIn(subjects),
  modal: fc.nat(11),
  negated: fc.constantFrom(false, false, true),
  condition: fc.option(placeIn(conditions), { nil: undefined, freq: 2 }),
  bound: fc.oneof({ withCrossShrink: true }, { arbitrary: fc.constant(undefined), weight: 3 }, placeIn(bounds)),
  shape: fc.constantFrom(...shapes),
})

/** The lists come first, so that shrinking spends its first steps on them. */
export const blueprintArbitrary: fc.Arbitrary<Blueprint> = fc.record({
  statements: fc.uniqueArray(statementArbitrary, {
    minLength: 1,
    maxLength: 20,
    size: 'max',
    selector: ({ action }) => action,
  }),
  decoys: fc.array(fc.record({ section: fc.nat(MOST_SECTIONS - 1), sentence: fc.nat(98), inCode: fc.boolean() })),
  invariants: fc.uniqueArray(placeIn(rules), { maxLength: 5 }),
  // Prose has ten layouts, and is where engines go wrong.
  tier: fc.constantFrom<Tier[]>(0, 0, 0, 1, 2, 3),
  layout: fc.constantFrom(...proseLayouts),
  syntax: fc.constantFrom('json', 'yaml'),
  sectionsAsMap: fc.boolean(),
  capitals: fc.boolean(),
  agents: fc.boolean(),
  artifactContract: fc.boolean(),
  pipeline: fc.boolean(),
})

/** Random specs for fast-check, with what was planted in them. They shrink to fewer and plainer sentences. */
export const specArbitrary: fc.Arbitrary<SynthesizedSpec> = blueprintArbitrary.map((plan) => renderSpec(plan, 'random'))

/** With these, `fc.sample` and `fc.check` both start from the one spec that a seed stands for. */
export function drawOf(seed: number): { seed: number; numRuns: 1; unbiased: true } {
  return { seed, numRuns: 1, unbiased: true }
}

export function randomSpec(seed: number): SynthesizedSpec {
  return pick(fc.sample(specArbitrary, drawOf(seed)), 0)
}
