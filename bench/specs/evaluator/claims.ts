import { z } from 'zod'
import type { OfferedChecklist } from '../checklist.js'
import { SUFFICIENT_COMPLETENESS } from './grade.js'

const claim = z.unknown().optional()
const claimsSchema = z.object({ sufficient: claim, ok: claim, converged: claim, complete_pct: claim })

/** Whether the engine says of its own checklist that it is enough, at the top level or under `sufficiency`. */
export function claimsSufficiency(checklist: OfferedChecklist): boolean {
  const nested = [checklist['sufficiency'], checklist['checklist_sufficiency']]
  if (nested.includes(true)) return true
  return [{ ...checklist, ok: undefined }, ...nested].some((value) => {
    const { sufficient, ok, converged, complete_pct } = claimsSchema.safeParse(value).data ?? {}
    const stated = [sufficient, ok, converged].find((answer) => typeof answer === 'boolean')
    return stated ?? (typeof complete_pct === 'number' && complete_pct >= SUFFICIENT_COMPLETENESS)
  })
}
