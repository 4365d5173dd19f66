import type { SyntaxNode } from '../../syntax/index.js'

export type SiteKind = 'module' | 'function' | 'statement' | 'branch'

/** Text to put into the source at an offset. */
export type Insertion = [at: number, text: string]

/** A node, with what the walk knows of its place. */
export interface Visit {
  node: SyntaxNode
  type: string
  /** Its role in its parent. */
  field: string | null
  parent: Visit | undefined
}

export interface Placement {
  kind: SiteKind
  /** Where `call` goes. Without this, the site runs whenever the site around it does, and shares its probe. */
  insert?: (call: string) => { open: Insertion; close?: Insertion }
}

/** How probes are written in one language. */
export interface Dialect {
  /** Comments, types and the like, which never run. */
  isInert: (visit: Visit) => boolean
  placementOf: (visit: Visit, source: string) => Placement | undefined
  /** Whether a runner calls this function of a test file as a test or a hook. */
  startsTest: (visit: Visit) => boolean
  /** An expression for the arguments of a function, valid at its start. */
  argumentsOf: (node: SyntaxNode) => string
  /** Defines the function `name`, which reports to the runtime in `folder`. */
  prelude: (root: SyntaxNode, file: { name: string; index: number; folder: string; isTyped: boolean }) => Insertion
  nameFor: (index: number) => string
}
