/** What the page shows, as plain data. The page sets every string as text, so nothing in it can become markup. */

export type Tone = 'good' | 'bad' | 'neutral'

export interface ForestRow {
  label: string
  /** The effect, interval and verdict in words. */
  summary: string
  estimate: number
  low: number | null
  high: number | null
  tone: Tone
}

export type Chart =
  | { type: 'forest'; axis: string; log: boolean; rows: ForestRow[] }
  | { type: 'scatter'; x: string; y: string; points: { label: string; x: number; y: number }[] }
  | {
      type: 'bars'
      axis: string
      most?: number
      bars: { group: string; series: string; value: number; text: string }[]
    }
  | { type: 'line'; x: string; y: string; points: { series: string; x: number; y: number }[] }

export type Block =
  | { kind: 'heading'; text: string }
  | { kind: 'text'; text: string; title?: string }
  | { kind: 'code'; text: string; title?: string; diff?: boolean; firstLine?: number; marked?: number[] }
  /** With `tasks`, the first column holds task ids, which open their task. */
  | { kind: 'table'; header: string[]; rows: (string | number)[][]; title?: string; tasks?: boolean }
  | { kind: 'chart'; title: string; chart: Chart }
  | { kind: 'fold'; title: string; blocks: Block[]; open?: boolean }
  | { kind: 'columns'; columns: Block[][] }

export type Mark = 'passed' | 'failed' | 'errored' | 'skipped'

export interface TrialView {
  repeat: number
  status: Mark
  /** Left out when the report had no room for it. */
  blocks?: Block[]
}

export interface TaskView {
  id: string
  /** What all arms share, such as the request. */
  intro?: Block[]
  /** A list of trials for each arm. */
  arms: TrialView[][]
}

export interface SuiteView {
  name: string
  /** "MOCK", "MIXED — …" or nothing. */
  label: string
  arms: string[]
  before: Block[]
  tasks: TaskView[]
  /** Tasks that the report had no room for. */
  tasksLeftOut: number
  after: Block[]
}
