export type Status = 'done' | 'gap' | 'deferred' | 'other'

/** An entry of a spec's task list. */
export interface TaskEntry {
  file: string
  startLine: number
  endLine: number
  done: boolean
  /** With the lines under it, which often name files and functions. */
  text: string
  /** False when it cites only a group that the requirement is in: a Kiro requirement, or an OpenSpec change. */
  direct: boolean
}

/** One requirement of a project, as its spec defines it. */
export interface Definition {
  id: string
  status: Status
  marker: string | null
  /** The requirement without notes and citations, and with its scenarios: all that the A direction gets. */
  text: string
  /** As written. */
  verbatim: string
  spec: { file: string; startLine: number; endLine: number }
}

export interface ProjectRequirement extends Definition {
  /** The spec's own name for it, which other specs of the project may use too. */
  label: string | null
  segment: string
  tasks: TaskEntry[]
}
