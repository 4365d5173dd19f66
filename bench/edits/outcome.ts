export const editFormats = ['search-replace', 'udiff', 'apply-patch'] as const
export type EditFormat = (typeof editFormats)[number]

/** The repair ladder: all that may be wrong with a reply that is still applied. */
export const rungs = [
  'markers',
  'fences',
  'path',
  'line-endings',
  'bom',
  'trailing-space',
  'indent',
  'tabs',
  'context-prefix',
  'gutter',
  'hunk-order',
  'hunk-arithmetic',
] as const
export type Rung = (typeof rungs)[number]

export const errorClasses = ['WRONG-HUNK-COUNTS', 'MALFORMED-MARKERS', 'SEMANTIC-DRIFT', 'CONTEXT-DRIFT'] as const
export type ErrorClass = (typeof errorClasses)[number]

const classOfReason = {
  'no-edit': 'MALFORMED-MARKERS',
  'think-only': 'MALFORMED-MARKERS',
  'wrong-format': 'MALFORMED-MARKERS',
  malformed: 'MALFORMED-MARKERS',
  'rival-dividers': 'MALFORMED-MARKERS',
  'cut-off': 'MALFORMED-MARKERS',
  'no-path': 'MALFORMED-MARKERS',
  'too-large': 'MALFORMED-MARKERS',
  unsupported: 'MALFORMED-MARKERS',
  'wrong-numbers': 'WRONG-HUNK-COUNTS',
  'no-match': 'SEMANTIC-DRIFT',
  'no-location': 'SEMANTIC-DRIFT',
  ambiguous: 'SEMANTIC-DRIFT',
  overlap: 'SEMANTIC-DRIFT',
  placeholder: 'SEMANTIC-DRIFT',
  encoding: 'SEMANTIC-DRIFT',
  'file-exists': 'SEMANTIC-DRIFT',
  'file-missing': 'SEMANTIC-DRIFT',
  'unsafe-path': 'SEMANTIC-DRIFT',
} as const satisfies Record<string, ErrorClass>
export type RefusalReason = keyof typeof classOfReason

export interface Repair {
  rung: Rung
  /** How many blocks, hunks or headers needed it. */
  count: number
}

/** One file's part in an edit. Null text means that the file is not there. */
export interface FileChange {
  path: string
  before: string | null
  after: string | null
  /** Permission bits; without them, a plain file. */
  mode?: number | undefined
  /** Where this new file came from. That path is deleted by a change of its own. */
  movedFrom?: string
}

export interface Accepted {
  outcome: 'strict' | 'repaired'
  repairs: Repair[]
  /** What `git apply` needs to make the same change. */
  diff: string
  changes: FileChange[]
}

export interface Refused {
  outcome: 'refused'
  errorClass: ErrorClass
  reason: RefusalReason
  /** Tells the model how to fix its edit. */
  message: string
  /** The part of the reply that is at fault, as it was sent. */
  rawBlock: string
}

export type EditResult = Accepted | Refused

/** Ends the reading of a reply. It never leaves this instrument: `orRefused` turns it into a result. */
export class Refusal extends Error {
  readonly reason: RefusalReason
  rawBlock: string | undefined

  constructor(reason: RefusalReason, message: string, rawBlock?: string) {
    super(message)
    this.reason = reason
    this.rawBlock = rawBlock
  }
}

/** Runs `step`, and blames `rawBlock` for a refusal that names no narrower block. */
export function blaming<Result>(rawBlock: () => string, step: () => Result): Result {
  try {
    return step()
  } catch (error) {
    if (error instanceof Refusal) error.rawBlock ??= rawBlock()
    throw error
  }
}

export function refused(reason: RefusalReason, message: string, rawBlock: string): Refused {
  return { outcome: 'refused', errorClass: classOfReason[reason], reason, message, rawBlock }
}

export function orRefused<Result>(reply: string, step: () => Result): Result | Refused {
  try {
    return step()
  } catch (error) {
    if (error instanceof Refusal) return refused(error.reason, error.message, error.rawBlock ?? reply)
    throw error
  }
}

/** Counts rungs, in the ladder's order. */
export function countRepairs(used: readonly Rung[]): Repair[] {
  return rungs
    .map((rung) => ({ rung, count: used.filter((other) => other === rung).length }))
    .filter(({ count }) => count > 0)
}

export function describeRepairs(repairs: readonly Repair[]): string {
  return repairs.map(({ rung, count }) => `${rung} ×${count}`).join(', ')
}
