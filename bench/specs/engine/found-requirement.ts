import type { Force } from './keywords.js'

/** A requirement as a reader found it, before it has an id and an item. */
export interface FoundRequirement extends Force {
  text: string
  ptr: string
  line: number
  section: string
  label?: string
  /** Words that the item needs before `text`: the subject or the condition that a list shares. */
  leadIn?: string
  /** Words that help a reader, but are no part of the item. */
  context?: string
  details?: string[]
  /** The item's text, when `text` is data and no sentence. */
  instruction?: string
}
