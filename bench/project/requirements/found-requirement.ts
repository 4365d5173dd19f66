export const levels = ['MUST', 'SHALL', 'SHOULD', 'MAY'] as const
export type Level = (typeof levels)[number]

/** How strongly some words bind, and how sure the reader is that they do. */
export interface Force {
  level: Level
  confidence: 'high' | 'medium' | 'low'
}

/** One thing to check: a sentence, a criterion or a scenario. */
export interface Statement extends Force {
  text: string
  line: number
  /** Words that the item needs before `text`: the subject or the condition that a list shares. */
  leadIn?: string
  /** Words that help a reader, but are no part of the item. */
  context?: string
  details?: string[]
  /** The item's text, when `text` is data or a question, and no demand. */
  instruction?: string
}

export interface Scenario extends Statement {
  title: string | null
}

/** What the spec sets apart as one requirement: a labelled line, a numbered criterion, a block. It can hold several. */
export interface SpecEntry {
  label: string | undefined
  /** All its words, without its scenarios. */
  text: string
  startLine: number
  endLine: number
}

/** A requirement as the reader found it, before it has an id. */
export interface FoundRequirement extends Statement {
  ptr: string
  section: string
  /** The spec's own name for it: `FR-001`, `2.3`, `US1`, or a block's title. */
  label?: string
  entry?: SpecEntry
  /** For a block: its binding sentences. `text` is then the whole of it. */
  statements?: Statement[]
  scenarios?: Scenario[]
  /** The priority of its user story or section; 0 is the highest. */
  rank?: number
  /** It stands in an introduction or a note, or beside numbered criteria. */
  aside?: boolean
}

/** A requirement that does not know its place in the outline yet. */
export type Draft = Omit<FoundRequirement, 'ptr' | 'section'>
