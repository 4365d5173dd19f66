import { LOOKS, mean, sum } from '../../stats/index.js'
import { count, dollars, groupBy, percent, plain } from '../../text/index.js'
import { looksOf } from '../plan/looks.js'
import { countTrials } from '../plan/schedule.js'
import { isMeasured, type TrialRecord } from '../record.js'
import type { RunData } from '../store/journal.js'
import type { Stopping } from './results.js'
import { standingOf } from './stopping.js'

/** What `--stop-early` did in one suite. Where runs are pooled, the earliest look, whose bounds are the strictest. */
export function stoppingOf({ plans, records }: RunData): Stopping | undefined {
  const [first] = plans
    .flatMap((plan) => {
      const standing = standingOf(plan, records)
      return standing ? [{ plan, ...standing }] : []
    })
    .toSorted((a, b) => a.look.number - b.look.number)
  if (!first) return undefined
  const { plan, look, stopped, saved } = first
  const byArm = groupBy(records.filter(isMeasured), ({ arm }) => arm)
  const estimate = (unit: 'tokens' | 'costUsd'): number | null => {
    const each = plan.arms.map(({ name }) => meanBill(byArm.get(name) ?? [], unit))
    return each.every((amount) => amount !== null) ? sum(each) * saved.length : null
  }
  return {
    look: look.number,
    reason: stopped ?? null,
    tasks: look.size,
    plannedTasks: looksOf(plan).at(-1)?.size ?? 0,
    saved: { trials: countTrials(saved), tokens: estimate('tokens'), costUsd: estimate('costUsd') },
  }
}

function meanBill(records: readonly TrialRecord[], unit: 'tokens' | 'costUsd'): number | null {
  const amounts = records.map(({ bill }) => bill?.[unit] ?? null)
  return amounts.length > 0 && amounts.every((amount) => amount !== null) ? mean(amounts) : null
}

export function describeStopping({ look, reason, tasks, plannedTasks, saved }: Stopping): string {
  const adjusted = 'Intervals and p values are adjusted for the looks'
  if (reason === null) return `--stop-early did not stop this run by look ${look} of ${LOOKS}. ${adjusted}.`
  const why = {
    verdict: 'the answer was clear',
    futility: 'a verdict had become unlikely, which does not show that the arms are equal',
  }
  const worth = saved.costUsd
    ? `, about ${dollars(saved.costUsd)}`
    : saved.tokens
      ? `, about ${plain(saved.tokens)} tokens`
      : ''
  return [
    `Stopped early at look ${look} of ${LOOKS}, after ${tasks} of ${count(plannedTasks, 'task')}: ${why[reason]}.`,
    `That saved ${count(saved.trials, 'trial')} (${percent(1 - tasks / plannedTasks)})${worth}.`,
    `${adjusted}${reason === 'verdict' ? '; an effect that stops a run early tends to be overstated' : ''}.`,
  ].join(' ')
}
