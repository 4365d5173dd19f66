import { priceOf, requireBackend, unpricedBudget, type Spending } from '../../model/index.js'
import { sum } from '../../stats/index.js'
import type { EarlierBills } from './earlier-bills.js'
import { runnableTasks, type Plan } from './plan.js'
import { countTrials, type TrialGroup } from './schedule.js'
import type { Settings } from '../define/settings.js'

/** Agents read far more than they write. */
const PROMPT_SHARE = 0.85

export interface CostEstimate {
  trials: number
  /** Null when a suite does not say what a trial uses. */
  tokens: number | null
  /** Null when, besides, a price is unknown. */
  costUsd: number | null
  /** The part of the cost that could be worked out. */
  atLeastUsd: number
  /** Some of it comes from earlier records. */
  fromRecords: boolean
  /** The suites with an arm that no earlier record tells of. */
  guessed: string[]
}

export function callsModel({ mock, replay }: Settings): boolean {
  return !mock && replay === undefined
}

/** Stops a live run at once when a suite says that it needs a model and none is set. */
export function requireModelFor(plans: readonly Plan[], settings: Settings): void {
  if (!callsModel(settings)) return
  for (const plan of plans.filter(({ tokensPerTrial = 0 }) => tokensPerTrial > 0)) {
    const models = modelsOf(plan, settings)
    for (const model of models.length > 0 ? models : [plan.model]) requireBackend(process.env, { model })
  }
}

/** The models that our own client will call. A condition names the judge as `MODEL (PROMPT VERSION)`. */
function modelsOf({ arms, tokensPerTrial, conditions }: Plan, { options }: Settings): string[] {
  const ofArms = tokensPerTrial === 0 ? [] : arms.flatMap(({ model, external }) => (external ? [] : [model]))
  const judge = /^(.+) \(.+\)$/.exec(String(conditions?.['judge']))?.[1]
  return [...ofArms, judge ?? options['judgeModel'], options['userModel']].filter((model) => typeof model === 'string')
}

/** A budget in dollars can be kept only where every model has a price. A program's model is known from its first request. */
export function requirePrices(plans: readonly Plan[], settings: Settings): void {
  if (!callsModel(settings) || settings.budgetUsd === undefined) return
  const unpriced = plans
    .flatMap((plan) => modelsOf(plan, settings))
    .find((model) => costOf(model, 1, settings) === null)
  if (unpriced !== undefined) throw unpricedBudget(unpriced, ', or use --budget-tokens')
}

/** From earlier records of the same arms, else from what the suite says that a trial uses. */
export function estimateCost(
  plans: readonly Plan[],
  blocks: readonly TrialGroup[],
  settings: Settings,
  earlier: EarlierBills = () => undefined,
): CostEstimate {
  const guessed = new Set<string>()
  let fromRecords = false
  const parts = plans.flatMap((plan) => {
    const { suite, arms, tokensPerTrial } = plan
    const runnable = new Set(runnableTasks(plan))
    const own = blocks.filter((block) => block.suite === suite && runnable.has(block.task))
    return arms.flatMap((arm): Spending[] => {
      const { name, model = '', external } = arm
      const trials = own.filter((block) => block.arms.includes(name))
      if (trials.length === 0 || (tokensPerTrial === 0 && !external)) return []
      // Priced one trial at a time: tables charge more for a very long prompt.
      const priced = (used: number | null): Spending => ({
        tokens: used,
        costUsd: used === null ? null : costOf(model, used, settings),
      })
      const billOf = earlier(plan, arm)
      fromRecords ||= billOf !== undefined
      if (!billOf) guessed.add(suite)
      const guess = priced(external ? null : (tokensPerTrial ?? null))
      return trials
        .map(({ task }) => billOf?.(task) ?? guess)
        .map((bill) => (bill !== guess && bill.costUsd === null ? priced(bill.tokens) : bill))
    })
  })
  const total = (values: (number | null)[]): number | null => (values.includes(null) ? null : sum(values.map(Number)))
  const tokens = total(parts.map((part) => part.tokens))
  return {
    trials: countTrials(blocks),
    tokens: tokens && Math.round(tokens),
    costUsd: total(parts.map(({ costUsd }) => costUsd)),
    atLeastUsd: sum(parts.map(({ costUsd }) => costUsd ?? 0)),
    fromRecords,
    guessed: [...guessed],
  }
}

function costOf(model: string, tokens: number, { prices }: Settings): number | null {
  const prompt = Math.round(tokens * PROMPT_SHARE)
  return priceOf(model, { prompt, completion: tokens - prompt }, prices)
}
