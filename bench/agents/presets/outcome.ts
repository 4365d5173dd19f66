import { Fault } from '../../files/index.js'
import { sum } from '../../stats/index.js'
import { describeEnd, type ProcessResult } from '../../workspace/index.js'
import { causeOf, priceOf, type Prices, type Usage } from '../../model/index.js'
import type { Charge, Preset, Transcript } from './preset.js'

/** How a run ended that was the agent's own doing. */
export interface AgentEnd {
  /** It met a limit, so the trial fails whatever the tree holds. */
  unfinished?: string
  /** Something went wrong, but the tree decides. */
  remark?: string
}

const LONGEST_QUOTE = 400

/** Some providers word a rate limit so too, but a program that reports it has already retried. */
const SPENT_AFTER_RETRIES = /exceeded your current quota/i

/** Tells an agent's misses, which it returns, from errors outside the agent, which it throws. */
export function judgeRun(name: string, preset: Preset, { ending, steps }: Transcript, result: ProcessResult): AgentEnd {
  if (ending.kind === 'finished') return {}
  if (ending.kind === 'gave-up') return { unfinished: `${name} gave up: ${quote(ending.message)}` }
  if (ending.kind === 'error') {
    const fault = faultOf(name, preset, ending)
    if (fault) throw fault
    return { unfinished: `${name} outgrew the model's context: ${quote(ending.message)}` }
  }
  if (steps.length > 0 || result.exitCode === 0) {
    return { remark: `${name} ${describeEnd(result)} without a final report.` }
  }
  const lastWords = quote((result.stderr.trim() || result.stdout.trim()).slice(-LONGEST_QUOTE))
  const fault = faultOf(name, preset, { message: lastWords })
  const hint = result.isolation === 'bubblewrap' ? ' If it lacks a file in the sandbox, add --agent-mount PATH.' : ''
  throw fault?.stopsRun
    ? fault
    : new Fault('spawn', `${name} ${describeEnd(result)} before it began: ${lastWords}${hint}`)
}

/** The fault that a provider's error amounts to. An overflow is none: it is the agent's doing. */
export function faultOf(
  name: string,
  { signIn }: Preset,
  error: { message: string; status?: number },
): Fault | undefined {
  const cause = causeOf(error.status ?? statusIn(error.message), error.message)
  const said = quote(error.message)
  if (cause === 'overflow') return undefined
  if (cause === 'auth') return new Fault('auth', `${name} was not let in (${said}). ${signIn}`)
  if (cause === 'quota' || SPENT_AFTER_RETRIES.test(said)) {
    return new Fault('quota', `${name} has spent its quota: ${said}`)
  }
  return new Fault('provider', `${name} got no answer from its model: ${said}`)
}

function statusIn(message: string): number | undefined {
  const found = /\b(?:status|code|error)\W{1,4}([45]\d\d)\b/i.exec(message)?.[1]
  return found === undefined ? undefined : Number(found)
}

function quote(text: string): string {
  return text.slice(0, LONGEST_QUOTE).replace(/\s+/g, ' ').trim()
}

/** Usage is null unless every charge has figures, and so is cost unless every charge has a price. */
export function totalOf(
  charges: readonly Charge[],
  model: string | undefined,
  prices: Prices | undefined,
): { usage: Usage | null; costUsd: number | null } {
  // A program whose endpoint reports no usage counts zeros.
  if (charges.length === 0 || charges.some(({ usage }) => usage.prompt === 0)) return { usage: null, costUsd: null }
  const total = (key: keyof Usage): number => sum(charges.map(({ usage }) => usage[key] ?? 0))
  const costs = charges.flatMap(
    ({ model: name = model, usage, reported }) =>
      (name === undefined ? reported : priceOf(name, usage, prices, { reported, summed: true })) ?? [],
  )
  return {
    usage: { prompt: total('prompt'), completion: total('completion'), cached: total('cached') },
    costUsd: costs.length === charges.length ? sum(costs) : null,
  }
}
