import { jsonText } from '../../files/index.js'
import { stringify } from 'yaml'
import type { Clause } from '../evaluator/reference.js'
import { pick, type Blueprint } from './blueprint.js'
import { components, rules, steps } from './vocabulary.js'
import type { Worded, WordedSection } from './wording.js'

/** Notes a clause, and gives back its text for the document. */
type Plant = (ptr: string, text: string, more?: Partial<Clause>) => string

export function renderDsl(
  blueprint: Blueprint,
  sections: readonly WordedSection[],
): { text: string; clauses: Clause[] } {
  const planted: Omit<Clause, 'line'>[] = []
  const plant: Plant = (ptr, text, more) => {
    planted.push({ ptr, text, level: 'MUST', ...more })
    return text
  }
  const { tier, sectionsAsMap } = blueprint
  const bodies = sections.map((section, index) => {
    const id = section.title.toLowerCase()
    return { id, ...sectionOf(section, `/sections/${sectionsAsMap ? id : index}`, plant) }
  })
  const document = {
    metadata: { product_id: 'parcel', spec_version: '1.0' },
    model: { components: tier === 1 ? [] : componentsOf(sections.length, plant) },
    sections: sectionsAsMap ? Object.fromEntries(bodies.map(({ id, ...body }) => [id, body])) : bodies,
    ...(tier >= 2 && partialKeys(blueprint, plant)),
    ...(tier === 3 && fullKeys(plant)),
    ...extraKeys(blueprint, plant),
  }
  const text = blueprint.syntax === 'json' ? jsonText(document) : stringify(document, { lineWidth: 0 })
  const lineOf = (words: string): number => text.slice(0, text.indexOf(words)).split('\n').length
  return { text, clauses: planted.map((clause) => ({ ...clause, line: lineOf(clause.text) })) }
}

/** Spreads a section's requirements over the places where the DSL allows them. */
function sectionOf(section: WordedSection, ptr: string, plant: Plant): Record<string, unknown> {
  const third = (place: number): Worded[] => section.requirements.filter((_, index) => index % 3 === place)
  const inProse = third(1).map(({ text, level }) => plant(`${ptr}/description`, text, { level }))
  return {
    description: [...section.decoys, ...inProse].join(' '),
    requirements: third(0).map(({ text, level }, index) => plant(`${ptr}/requirements/${index}`, text, { level })),
    tasks: third(2).map(({ text, level }, index) => ({
      id: `task-${index + 1}`,
      description: plant(`${ptr}/tasks/${index}`, text, { level }),
    })),
    ...(section.codeDecoys.length > 0 && { examples: section.codeDecoys }),
  }
}

/** An entry that names a thing to build. Its item has to hold the name, and may hold the rest. */
function thing(plant: Plant, ptr: string, id: string, facts: Record<string, string> = {}): Record<string, string> {
  return { id: plant(ptr, id, { context: `${ptr} ${Object.entries(facts).flat().join(' ')}` }), ...facts }
}

function componentsOf(amount: number, plant: Plant): unknown[] {
  return components
    .slice(0, amount)
    .map((id, index) => thing(plant, `/model/components/${index}`, id, { type: 'module' }))
}

function partialKeys({ invariants, statements }: Blueprint, plant: Plant): Record<string, unknown> {
  const own = steps.slice(0, 1 + (statements.length % steps.length))
  return {
    invariants: invariants.map((rule, index) => ({
      id: `inv-${index + 1}`,
      rule: plant(`/invariants/${index}`, pick(rules, rule)),
      severity: 'error',
    })),
    instructions: [
      {
        id: 'release',
        type: 'command',
        steps: own.map((step, index) => plant(`/instructions/0/steps/${index}`, step)),
      },
    ],
  }
}

function fullKeys(plant: Plant): Record<string, unknown> {
  const target = '/sections/0'
  return {
    codegen_targets: [
      thing(plant, '/codegen_targets/0', 'typed_sdk', { template: 'sdk.j2', output_path: 'out/sdk.ts' }),
    ],
    execution: {
      stages: ['lint_sources', 'ship_image'].map((id, index) => thing(plant, `/execution/stages/${index}`, id)),
    },
    pointer_map: { [plant('/pointer_map/first_topic', 'first_topic', { context: target, arguable: true })]: target },
  }
}

function extraKeys({ agents, artifactContract, pipeline }: Blueprint, plant: Plant): Record<string, unknown> {
  const bundle = (): unknown =>
    thing(plant, '/artifact_contract/artifacts/0', 'evidence_zip', { path: 'out/proof.zip' })
  const states = (): string[] =>
    ['intake_open', 'parcel_done'].map((id, index) =>
      plant(`/pipeline/states/${index}`, id, { context: 'pipeline state' }),
    )
  return {
    ...(agents && { agents: [thing(plant, '/agents/0', 'docs_bot', { role: 'summarize changes' })] }),
    ...(artifactContract && { artifact_contract: { artifacts: [bundle()] } }),
    ...(pipeline && { pipeline: { states: states() } }),
  }
}
