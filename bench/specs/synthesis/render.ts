import type { Clause, Reference } from '../evaluator/reference.js'
import type { Spec } from '../../project/index.js'
import type { Blueprint, Tier } from './blueprint.js'
import { renderDsl } from './render-dsl.js'
import { layouts, renderProse } from './render-prose.js'
import { wordSections } from './wording.js'

/** A spec whose requirements are known, because they were planted. */
export interface SynthesizedSpec extends Spec {
  tier: Tier
  reference: Reference
}

export function renderSpec(blueprint: Blueprint, stem: string): SynthesizedSpec {
  const { tier, layout, syntax } = blueprint
  const sections = wordSections(blueprint)
  const decoys = sections.flatMap((section) => [...section.decoys, ...section.codeDecoys])
  const spec = (extension: string, text: string, clauses: Clause[], more: string[]): SynthesizedSpec => {
    const distractors = [...new Set([...decoys, ...more])]
    return { name: `${stem}.${extension}`, text, tier, reference: { origin: 'planted', clauses, distractors } }
  }
  if (tier > 0) {
    const { text, clauses } = renderDsl(blueprint, sections)
    return spec(syntax, text, clauses, [])
  }
  const { lines, clauses } = renderProse(layout, sections)
  return spec(layouts[layout].extension, `${lines.join('\n').trimEnd()}\n`, clauses, layouts[layout].boilerplate)
}
