import type { GridTask, GridTrial, Mark, TrialGrid } from '../trial-grid.js'

export interface Filter {
  /** Its name in the address. */
  key: string
  label: string
  keeps: (task: GridTask) => boolean
  /** The trials that it is about. The marks of the others fade. */
  picks?: (trial: GridTrial) => boolean
}

export const ALL: Filter = { key: '', label: 'All', keeps: () => true }

export function filtersOf({ misses }: TrialGrid): Filter[] {
  return [
    ALL,
    byTrial('failed', 'Failures', ({ status }) => status === 'failed'),
    { key: 'disagree', label: 'Arms disagree', keeps: armsDisagree },
    byTrial('errored', 'Errored', ({ status }) => status === 'errored'),
    ...Object.keys(misses).map((kind) => byTrial(kind, kind, ({ miss }) => miss === kind)),
  ]
}

function byTrial(key: string, label: string, picks: (trial: GridTrial) => boolean): Filter {
  return { key, label, picks, keeps: ({ arms }) => arms.some((trials) => trials.some(picks)) }
}

export function tally(trials: readonly GridTrial[]): { passed: number; measured: number } {
  const having = (wanted: Mark): number => trials.filter(({ status }) => status === wanted).length
  return { passed: having('passed'), measured: having('passed') + having('failed') }
}

function armsDisagree({ arms }: GridTask): boolean {
  const rates = arms.map(tally).flatMap(({ passed, measured }) => (measured > 0 ? [passed / measured] : []))
  return new Set(rates).size > 1
}

/** Whether each word is somewhere in the task's id, request or reasons. */
export function matches({ id, request = '', reasons }: GridTask, search: string): boolean {
  if (search === '') return true
  const text = [id, request, ...reasons].join('\n').toLowerCase()
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word))
}
