import { InputError } from '../../files/index.js'
import { needsConsent } from '../../model/index.js'
import { dollars } from '../../text/index.js'
import { billsOf } from '../plan/earlier-bills.js'
import { callsModel, estimateCost } from '../plan/preflight.js'
import { blocksWithout } from '../plan/schedule.js'
import type { Cell } from '../record.js'
import type { RunData } from '../store/journal.js'
import type { Settings } from './settings.js'

/**
 * Under the user's own vitest there is nobody to ask. This gives the refusal of a suite whose remaining trials lack
 * consent, going by the bills of those that have ended.
 */
export function costRefusal(
  run: RunData,
  settings: Settings,
  isSelected: (cell: Cell) => boolean = () => true,
): InputError | undefined {
  if (!callsModel(settings) || !needsConsent(Infinity, settings)) return undefined
  const left = blocksWithout(run.records, run.plans).map((group) => ({
    ...group,
    arms: group.arms.filter((arm) => isSelected({ ...group, arm })),
  }))
  const { atLeastUsd } = estimateCost(run.plans, left, settings, billsOf(run))
  if (!needsConsent(atLeastUsd, settings)) return undefined
  return new InputError(
    `experiment "${run.plans[0]?.suite}" would cost about ${dollars(atLeastUsd)}. Give the reporter a budgetUsd, or { yes: true }.`,
  )
}
