import type { TrialRecord } from '../experiment/record.js'

const STATUS_OF = { P: 'passed', F: 'failed', E: 'errored', S: 'skipped' } as const

/** One arm's records from a string for each task, a letter for each repeat: Passed, Failed, Errored or Skipped. */
export function armOf(arm: string, tasks: readonly string[], more: Partial<TrialRecord> = {}): TrialRecord[] {
  return tasks.flatMap((outcomes, task) =>
    outcomes.split('').map((letter, repeat) => ({
      suite: 'suite',
      task: `t${task}`,
      arm,
      repeat,
      mock: false,
      status: Object.entries(STATUS_OF).find(([key]) => key === letter)?.[1] ?? 'failed',
      metrics: {},
      ...more,
    })),
  )
}

/** The same outcomes on this many tasks. */
export function times(tasks: number, outcomes: string): string[] {
  return Array.from({ length: tasks }, () => outcomes)
}
