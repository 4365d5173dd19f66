import type { Block } from './blocks.js'

export type Mark = 'passed' | 'failed' | 'errored' | 'skipped'

export interface GridTrial {
  repeat: number
  status: Mark
  /** The kind of miss, a key of the grid's `misses`. */
  miss?: string
  /** Left out when the page had no room for it. */
  blocks?: Block[]
}

export interface GridTask {
  id: string
  /** The request, which the grid shows the start of. It is searched with `reasons`, also where details had no room. */
  request?: string
  reasons: string[]
  /** What all arms share, such as the request. */
  intro?: Block[]
  /** A list of trials for each arm. */
  arms: GridTrial[][]
}

/** A suite's trials, as tasks × arms. Only the page shows them, so they are not part of the document. */
export interface TrialGrid {
  /** The id of the section that shows it. */
  section: string
  suite: string
  arms: string[]
  /** Each kind of miss, in words. */
  misses: Record<string, string>
  tasks: GridTask[]
  /** How many tasks the page had no room for. */
  tasksLeftOut: number
}
