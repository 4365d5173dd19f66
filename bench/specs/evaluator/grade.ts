export const grades = ['A', 'B', 'C', 'F'] as const
export type Grade = (typeof grades)[number]

export interface Gate {
  name: string
  blocking: boolean
  passed: boolean
}

export const SUFFICIENT_COMPLETENESS = 0.98
const GRADE_VALUES: Record<Grade, number> = { A: 1, B: 0.75, C: 0.5, F: 0 }

/** F when a blocking gate fails; else A, B or C for at most 1, 2, or more other failures. */
export function gradeOf(gates: readonly Gate[]): Grade {
  const failed = gates.filter(({ passed }) => !passed)
  if (failed.some(({ blocking }) => blocking)) return 'F'
  return failed.length <= 1 ? 'A' : failed.length === 2 ? 'B' : 'C'
}

export function scoreOf(completePct: number, grade: Grade, qualityRatio: number): number {
  return rounded(0.5 * completePct + 0.3 * GRADE_VALUES[grade] + 0.2 * qualityRatio)
}

export function isSufficient(completePct: number, grade: Grade): boolean {
  return completePct >= SUFFICIENT_COMPLETENESS && (grade === 'A' || grade === 'B')
}

/** Six places: enough to show one requirement in any spec, and no float noise in files. */
export function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6
}
