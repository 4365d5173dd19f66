import { z } from 'zod'
import { groupBy, occurrenceCounter } from '../../text/index.js'
import type { Coverage, Evaluation } from '../evaluator/evaluate.js'
import { flawWords } from '../evaluator/quality.js'

const checkSchema = z.object({
  /** `covered`: this requirement is complete. `sound`: it has items, none flawed. `absent`: this flawed item is gone. */
  kind: z.enum(['covered', 'sound', 'absent']),
  text: z.string(),
  /** Which of several requirements with these words; default the first. */
  occurrence: z.int().min(2).optional(),
})
export type Check = z.infer<typeof checkSchema>

export const plannedCheckSchema = checkSchema.extend({ ptr: z.string(), role: z.enum(['guard', 'target']) })
export type PlannedCheck = z.infer<typeof plannedCheckSchema>

/** Why a check is not met, or undefined when it is. */
export type Judge = (check: Check) => string | undefined

export function judgeOf({ requirements, items }: Evaluation): Judge {
  const byText = groupBy(requirements, ({ text }) => text)
  const flawed = new Map(items.flatMap(({ text, flaw }) => (flaw ? [[text, `"${text}" ${flawWords[flaw]}`]] : [])))
  return ({ kind, text, occurrence = 1 }) => {
    if (items.length === 0) return 'the checklist has no item'
    if (kind === 'absent') return flawed.get(text)
    const requirement = byText.get(text)?.[occurrence - 1]
    if (!requirement) return 'the spec no longer says this; run "intentbench learn" again'
    if (requirement.state === 'UNBOUND') return 'no item covers it'
    const own = requirement.items.flatMap((place) => items[place] ?? [])
    if (kind === 'sound') return flawed.get(own.find(({ flaw }) => flaw !== null)?.text ?? '')
    return requirement.state === 'COMPLETE'
      ? undefined
      : `"${own[0]?.text}" lacks its ${requirement.missing.join(', ')}`
  }
}

/**
 * The checks for a spec. An earlier guard stays one even when it fails, so that running again hides no regression;
 * an earlier target that is now met becomes one.
 */
export function planChecks(evaluation: Evaluation, earlier: readonly PlannedCheck[]): PlannedCheck[] {
  const judge = judgeOf(evaluation)
  const roles = new Map(earlier.map((check) => [keyOf(check), check.role]))
  const plan = (check: Check, ptr: string, wanted: boolean): PlannedCheck[] => {
    const before = roles.get(keyOf(check))
    if (before === undefined && !wanted) return []
    return [{ ...check, ptr, role: before === 'guard' || judge(check) === undefined ? 'guard' : 'target' }]
  }
  const ofRequirements = numbered(evaluation.requirements).flatMap(({ requirement, about }) => {
    const own = requirement.items.flatMap((place) => evaluation.items[place] ?? [])
    const worthGuarding = evaluation.reference === 'feature' || own.some(({ confident }) => confident)
    return [
      ...plan({ kind: 'covered', ...about }, requirement.ptr, requirement.state !== 'COMPLETE' || worthGuarding),
      ...plan(
        { kind: 'sound', ...about },
        requirement.ptr,
        own.some(({ flaw }) => flaw !== null),
      ),
    ]
  })
  const bound = new Set(evaluation.requirements.flatMap(({ items }) => items))
  const noise = evaluation.items.filter(({ flaw }, place) => flaw !== null && !bound.has(place))
  const pointers = new Map(
    [...earlier.filter(({ kind }) => kind === 'absent'), ...noise].map(({ text, ptr }) => [text, ptr]),
  )
  return [...ofRequirements, ...[...pointers].flatMap(([text, ptr]) => plan({ kind: 'absent', text }, ptr ?? '', true))]
}

function numbered(requirements: readonly Coverage[]): { requirement: Coverage; about: Omit<Check, 'kind'> }[] {
  const occurrenceOf = occurrenceCounter()
  return requirements.map((requirement) => {
    const { text } = requirement
    const occurrence = occurrenceOf(text)
    return { requirement, about: occurrence === 1 ? { text } : { text, occurrence } }
  })
}

function keyOf({ kind, text, occurrence = 1 }: Check): string {
  return `${kind} ${occurrence} ${text}`
}
