import type { Builtins } from './builtins.js'

export interface Span {
  start: number
  end: number
}

/** One use of a name that echoes the requirement. */
export interface Use extends Span {
  name: string
  /** `shorthand` is a variable and a member at once, as in `{ total }`; `keyword` names a Python argument. */
  role: 'variable' | 'member' | 'shorthand' | 'keyword'
  /** A declaration in this file is in scope here. */
  declared: boolean
  /** Something outside the project, or the program's data, depends on this spelling. */
  fixed: boolean
  called: boolean
}

/** What stripping needs to know about a file, with or without a grammar. */
export interface Tokens {
  builtins: Builtins
  uses: Use[]
  comments: (Span & { docstring: boolean })[]
  strings: Span[]
  tests: Span[]
}
