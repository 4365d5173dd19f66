import { z } from 'zod'
import { listSome } from '../../text/index.js'
import type { Strictness } from '../profile.js'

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

/** One finding that lists the items, if there are any. */
export function some(items: readonly string[], effect: Objection['effect'], code: string, lead: string): Objection[] {
  return items.length > 0 ? [finding(effect, code, `${lead}: ${listSome(items)}.`)] : []
}

/** What missing evidence does under a rule. */
export function effectOf(rule: Strictness): Objection['effect'] {
  return rule === 'require' ? 'incomplete' : 'warning'
}

/** Adds how to relax the rule, to the findings that it made decisive. */
export function withCure(
  findings: Objection[],
  rule: 'coverage' | 'own_tests',
  when = 'If that is meant',
): Objection[] {
  const cure = `${when}, give --${rule.replace('_', '-')} report (rules.${rule} in a profile).`
  return findings.map((each) => (each.effect === 'incomplete' ? { ...each, message: `${each.message} ${cure}` } : each))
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
