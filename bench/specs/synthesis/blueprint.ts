/** The fixed corpus has these, and only these. */
export const corpusLayouts = ['prose', 'markdown', 'rfc', 'kiro', 'ears'] as const
export const proseLayouts = [...corpusLayouts, 'openspec', 'spec-kit', 'prd', 'indented', 'translated'] as const
export type ProseLayout = (typeof proseLayouts)[number]

export const shapes = ['active', 'trailing', 'passive', 'never'] as const

/** 0 is prose. 1 has metadata, sections and a model; 2 adds invariants and instructions; 3 has all eight keys. */
export type Tier = 0 | 1 | 2 | 3

/** The numbers are places in the vocabulary's lists. */
export interface Statement {
  action: number
  section: number
  subject: number
  modal: number
  negated: boolean
  condition: number | undefined
  bound: number | undefined
  shape: (typeof shapes)[number]
}

export interface Decoy {
  section: number
  sentence: number
  inCode: boolean
}

/** Every choice behind a spec. Rendering one is a pure function, so a smaller blueprint is a smaller spec. */
export interface Blueprint {
  statements: Statement[]
  decoys: Decoy[]
  invariants: number[]
  tier: Tier
  /** For tier 0. */
  layout: ProseLayout
  /** For the other tiers. */
  syntax: 'json' | 'yaml'
  sectionsAsMap: boolean
  capitals: boolean
  agents: boolean
  artifactContract: boolean
  pipeline: boolean
}

/** An entry of a list; past the end, it starts again. */
export function pick<Entry>(list: readonly Entry[], place: number): Entry {
  const entry = list[place % list.length]
  if (entry === undefined) throw new RangeError(`A blueprint names place ${place} in a list of ${list.length}.`)
  return entry
}
