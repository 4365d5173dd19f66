import { count, dollars, plain, wholePoints } from '../text/index.js'
import {
  budgetAdvice,
  billsIn,
  countTrials,
  describeAdvice,
  FEWEST_TASKS_TO_STOP,
  looksOf,
  runnableTasks,
  type BudgetAdvice,
  estimateCost,
  type TrialGroup,
  type CostEstimate,
  type Plan,
  type Settings,
} from '../experiment/index.js'
import {
  chanceToPassRegressionGate,
  detectableEffect,
  FEWEST_TASKS,
  LOOKS,
  plannedSd,
  unchangedSd,
} from '../stats/index.js'

interface SuiteForecast {
  suite: string
  tasks: number
  arms: string[]
  repeats: number
  /** Still to run here. */
  trials: number
  /** In pass rate, from 0 to 1; null with one arm or too few tasks. */
  detectable: number | null
  /** How often an unchanged candidate passes `--max-regression`; null without that gate. */
  unchangedPasses: number | null
  /** After how many tasks `--stop-early` looks: none when there are too few, and null without that flag. */
  looks: number[] | null
  budget: BudgetAdvice | null
}

export interface Forecast extends CostEstimate {
  mock: boolean
  replay: boolean
  suites: SuiteForecast[]
}

/** What a run will do, cost and be able to see, before it starts. */
export function forecast(plans: readonly Plan[], blocks: readonly TrialGroup[], settings: Settings): Forecast {
  const replay = settings.replay !== undefined
  const free = { trials: countTrials(blocks), tokens: null, costUsd: 0, atLeastUsd: 0, fromRecords: false, guessed: [] }
  const bills = settings.mock || replay ? undefined : billsIn(settings.out)
  return {
    mock: settings.mock,
    replay,
    ...(bills ? estimateCost(plans, blocks, settings, bills) : free),
    suites: plans.map((plan) => ({
      ...forecastSuite(plan, blocks, settings),
      budget: budgetAdvice(plan, plans, settings, bills),
    })),
  }
}

function forecastSuite(
  plan: Plan,
  blocks: readonly TrialGroup[],
  { gates, stopEarly }: Settings,
): Omit<SuiteForecast, 'budget'> {
  const { suite, arms } = plan
  const repeats = plan.onlyRepeat === undefined ? plan.repeats : 1
  const tasks = runnableTasks(plan).length
  const margin = gates.maxRegression ?? plan.gates?.maxRegression
  const paired = arms.length > 1
  const look = plan.stopEarly && LOOKS
  const looks = plan.stopEarly ? looksOf(plan).map(({ size }) => size) : []
  return {
    suite,
    tasks: plan.tasks.length,
    arms: arms.map(({ name }) => name),
    repeats,
    trials: countTrials(blocks.filter((block) => block.suite === suite)),
    detectable:
      paired && tasks >= FEWEST_TASKS ? detectableEffect({ sd: plannedSd(repeats), tasks, step: 1, look }) : null,
    looks: paired && stopEarly ? looks : null,
    unchangedPasses:
      paired && margin !== undefined
        ? chanceToPassRegressionGate({ sd: unchangedSd(repeats), tasks, step: 1, margin })
        : null,
  }
}

export function describeCost({ tokens, costUsd, atLeastUsd }: CostEstimate): string {
  const cost = costUsd === null && atLeastUsd > 0 ? `at least ${dollars(atLeastUsd)}` : dollars(costUsd)
  return `Estimated tokens: ${plain(tokens)}. Estimated cost: ${cost}`
}

export function describeForecast(expected: Forecast): string {
  const { mock, replay, suites, trials, fromRecords } = expected
  const basis = fromRecords ? ', based on earlier records' : ''
  const spending = mock || replay ? 'No model is called.' : `${describeCost(expected)}${basis}.`
  const lines = [...suites.flatMap(describeSuite), `${count(trials, 'trial')} to run. ${spending}`]
  return lines.map((line) => (mock ? `MOCK: ${line}` : line)).join('\n')
}

function describeSuite({
  suite,
  tasks,
  arms,
  repeats,
  detectable,
  unchangedPasses,
  looks,
  budget,
}: SuiteForecast): string[] {
  const reach =
    detectable === null
      ? `; a verdict needs at least ${FEWEST_TASKS} tasks`
      : `, enough to detect ${detectable > 1 ? 'no effect reliably' : `an effect of about ${wholePoints(detectable)} points`}`
  return [
    `${suite}: ${count(tasks, 'task')} × ${count(arms.length, 'arm')} (${arms.join(', ')}) × ${count(repeats, 'repeat')}${arms.length > 1 ? reach : ''}.`,
    ...(unchangedPasses === null ? [] : [`${suite}: ${describeChance(unchangedPasses)}`]),
    ...(looks ? [`${suite}: ${describeLooks(looks)}`] : []),
    ...(budget ? [`${suite}: ${describeAdvice(budget)}`] : []),
  ]
}

function describeLooks(looks: readonly number[]): string {
  return looks.length > 0
    ? `it may stop early, after ${looks.slice(0, -1).join(' or ')} tasks.`
    : `it cannot stop early, which takes at least ${FEWEST_TASKS_TO_STOP} tasks.`
}

function describeChance(chance: number): string {
  const instead = 'To fail only on a drop that is shown, use --fail-if-worse.'
  if (chance < 0.005) return `an unchanged candidate could not pass --max-regression with so few tasks. ${instead}`
  const stated = `an unchanged candidate would pass --max-regression about ${Math.round(chance * 100)}% of the time.`
  return chance < 0.8 ? `${stated} ${instead}` : stated
}
