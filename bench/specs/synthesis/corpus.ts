import { corpusLayouts, pick, shapes, type Blueprint, type Statement, type Tier } from './blueprint.js'
import { renderSpec, type SynthesizedSpec } from './render.js'
import { actions } from './vocabulary.js'

const TIERS: Tier[] = [0, 1, 2, 3]

/** The eight variants of each tier. */
const VARIANTS = [
  { sections: 1, invariants: 0, dense: false },
  { sections: 1, invariants: 2, dense: true },
  { sections: 3, invariants: 0, dense: true },
  { sections: 3, invariants: 2, dense: false },
  { sections: 3, invariants: 5, dense: true },
  { sections: 6, invariants: 0, dense: false },
  { sections: 6, invariants: 2, dense: true },
  { sections: 6, invariants: 5, dense: false },
]

let corpus: SynthesizedSpec[] | undefined

/** The 32 fixed specs. They use no random generator, so a library upgrade cannot change them. */
export function corpusSpecs(): SynthesizedSpec[] {
  corpus ??= TIERS.flatMap((tier) =>
    VARIANTS.map((variant, place) => {
      const blueprint = blueprintOf(tier, place, variant)
      const kind = tier === 0 ? blueprint.layout : tier === 1 ? 'skeleton' : `inv${variant.invariants}`
      const stem = `t${tier}_v${place + 1}_s${variant.sections}_${kind}_${variant.dense ? 'dense' : 'sparse'}`
      return renderSpec(blueprint, stem)
    }),
  )
  return corpus
}

function blueprintOf(tier: Tier, place: number, { sections, invariants, dense }: (typeof VARIANTS)[number]): Blueprint {
  const salt = tier * VARIANTS.length + place
  const [stated, decoyed] = dense ? [4, 1] : [1, 3]
  return {
    statements: range(sections * stated).map((index) => statementOf(index, salt, index % sections)),
    decoys: range(sections * decoyed).map((index) => ({
      section: index % sections,
      sentence: salt + index,
      inCode: (index + salt) % 3 === 2,
    })),
    invariants: range(invariants).map((index) => salt + index),
    tier,
    layout: pick(corpusLayouts, place),
    syntax: place % 2 === tier % 2 ? 'json' : 'yaml',
    sectionsAsMap: place % 4 === 3,
    capitals: place % 3 !== 0,
    agents: tier >= 2 && place % 2 === 1,
    artifactContract: tier >= 2 && place % 4 >= 2,
    pipeline: tier >= 2 && place >= 4,
  }
}

function statementOf(index: number, salt: number, section: number): Statement {
  const turn = index + salt
  return {
    // 7 shares no factor with the number of actions, so none comes twice in a spec.
    action: (salt * 5 + index * 7) % actions.length,
    section,
    subject: turn * 2,
    modal: Math.floor(turn / 2),
    negated: turn % 3 === 1,
    condition: turn % 5 < 3 ? turn : undefined,
    bound: turn % 7 === 0 ? turn : undefined,
    shape: pick(shapes, turn + Math.floor(index / 4)),
  }
}

function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index)
}
