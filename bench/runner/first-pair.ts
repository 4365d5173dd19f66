import {
  billsIn,
  countTrials,
  estimateCost,
  runnableTasks,
  type CostEstimate,
  type TrialGroup,
} from '../experiment/index.js'
import { messageOf } from '../files/index.js'
import { askConsent, needsConsent } from '../model/index.js'
import { canAsk, tell } from '../terminal/index.js'
import { count } from '../text/index.js'
import { describeCost } from './announce.js'
import { inStages, type Executor, type Work, type WorkResult } from './executor.js'
import type { Halt } from './vitest/protocol.js'

/** How a run's cost is estimated again, and whether the user has yet to agree to what comes out. */
interface Recheck {
  guessedSuites: number
  estimate: () => CostEstimate
  lacksConsent: (estimatedUsd: number) => boolean
}

/**
 * Forecasts a run again once each suite whose cost was a guess has run its first pair, and stops it if that cost lacks
 * consent. Only where there is someone to ask does that pair run alone.
 */
export function withFirstPair(executor: Executor, before: CostEstimate): Executor {
  return (work) => {
    const first = before.guessed.flatMap((suite) => firstPairOf(suite, work) ?? [])
    const rest = work.groups.filter((group) => !first.includes(group))
    if (first.length === 0 || rest.length === 0) return executor(work)
    const estimate = (): CostEstimate => estimateCost(work.plans, rest, work.settings, billsIn(work.settings.out))
    const hasAgreed = needsConsent(before.atLeastUsd, work.settings)
    const lacksConsent = (estimatedUsd: number): boolean => !hasAgreed && needsConsent(estimatedUsd, work.settings)
    if (!lacksConsent(Infinity) || !canAsk())
      return watched(executor, work, { guessedSuites: before.guessed.length, estimate, lacksConsent })
    return inStages(work, [first, rest], async (groups, settings) => {
      if (groups === rest) {
        const expected = estimate()
        tell(`\n${describe(expected)}`)
        const halt = lacksConsent(expected.atLeastUsd) && (await haltUnlessAgreed(expected))
        if (halt) return { spent: settings.spent, failures: [], halt }
      }
      return executor({ ...work, groups, settings })
    })
  }
}

function firstPairOf(suite: string, { plans, groups }: Work): TrialGroup | undefined {
  const runnable = new Set(plans.flatMap((plan) => (plan.suite === suite ? runnableTasks(plan) : [])))
  return groups.find((group) => group.suite === suite && runnable.has(group.task))
}

/** Looks at the journal after 1, 2, 4, 8… trials, until no suite's cost is a guess. */
async function watched(executor: Executor, work: Work, recheck: Recheck): Promise<WorkResult> {
  const stopper = new AbortController()
  const total = countTrials(work.groups)
  let { guessedSuites } = recheck
  let [ended, nextLook] = [0, 1]
  let refusal: Promise<Halt | undefined> | undefined
  const onTrial: Work['onTrial'] = (meta) => {
    work.onTrial(meta)
    if (++ended !== nextLook || guessedSuites === 0 || refusal) return
    nextLook *= 2
    const expected = recheck.estimate()
    if (expected.guessed.length < guessedSuites && expected.tokens !== 0) tell(describe(expected))
    guessedSuites = expected.guessed.length
    // Stopping saves nothing once every trial has begun.
    if (!recheck.lacksConsent(expected.atLeastUsd) || total - ended <= work.settings.concurrency) return
    refusal = haltUnlessAgreed(expected)
    stopper.abort()
  }
  const result = await executor({ ...work, onTrial, signal: AbortSignal.any([work.signal, stopper.signal]) })
  return result.halt && result.halt.kind !== 'interrupt' ? result : { ...result, halt: (await refusal) ?? result.halt }
}

function describe(expected: CostEstimate): string {
  return `The first pair forecasts the other ${count(expected.trials, 'trial')}. ${describeCost(expected)}.`
}

function haltUnlessAgreed({ atLeastUsd }: CostEstimate): Promise<Halt | undefined> {
  return askConsent(atLeastUsd).then(
    () => undefined,
    (error: unknown) => ({ kind: 'fault', message: canAsk() ? 'you declined the cost' : messageOf(error) }),
  )
}
