import { z } from 'zod'

/** In order of precedence. */
export const decisions = ['invalid', 'baseline_ineligible', 'rejected', 'incomplete', 'accepted'] as const
export type Decision = (typeof decisions)[number]

// A warning is for the reviewer to weigh, and a note is a limit of the evidence. Neither decides anything.
const effects = ['invalid', 'baseline_ineligible', 'rejected', 'incomplete', 'warning', 'note'] as const

export const findingSchema = z.object({ effect: z.enum(effects), code: z.string(), message: z.string() })
export type Objection = z.infer<typeof findingSchema>

export function finding(effect: Objection['effect'], code: string, message: string): Objection {
  return { effect, code, message }
}

export interface Conclusion {
  decision: Decision
  /** The gravest first. */
  reasons: string[]
  notes: string[]
  findings: Objection[]
}

/** The gravest finding decides. Nothing makes up for one. */
export function conclude(all: readonly Objection[]): Conclusion {
  const findings = all.toSorted((a, b) => effects.indexOf(a.effect) - effects.indexOf(b.effect))
  return {
    decision: decisions.find((decision) => decision === findings[0]?.effect) ?? 'accepted',
    reasons: findings.filter(({ effect }) => effect !== 'note').map(({ message }) => message),
    notes: findings.filter(({ effect }) => effect === 'note').map(({ message }) => message),
    findings,
  }
}
