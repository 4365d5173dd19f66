import { z } from 'zod'
import { NotExecutable, shrink, type Column } from '../../differential/index.js'
import { groupBy } from '../../text/index.js'
import { sides, type Pair, type Side } from '../source/snapshot.js'
import { CALL_MS, type Caller, type Outcome, type Request } from './caller.js'
import { inputsFor, isAllowed, lazyVariantsOf, simplerInputs, slotsOf } from './inputs.js'
import { oddVariantsOf } from './odd-inputs.js'
import { aspects, differenceOf, seenSchema, showsSomething, type Aspect, type Seen } from './outcomes.js'
import { seriesFor, shorterSeries } from './series.js'
import { callFor, callSchema, isPythonFile, routeSchema, showCall, type Target, type Trial } from './target.js'
import { isAtom } from './values.js'

export const comparedSchema = z.object({
  name: z.string(),
  path: z.string(),
  line: z.number(),
  public: z.boolean(),
  /**
   * `differs` is confirmed, and on an input that is allowed. `unsteady` is such a difference that only the candidate
   * does not repeat. `unanswered` is such an input on which only the candidate comes to no end. `unsure` is any other
   * difference.
   */
  status: z.enum(['same', 'differs', 'unsteady', 'unanswered', 'unsure', 'not_callable']),
  /** On how many inputs the two versions agreed. */
  inputs: z.number(),
  reason: z.string().optional(),
  counterexample: z
    .object({
      route: routeSchema,
      input: callSchema,
      aspect: z.enum(aspects),
      baseline: seenSchema,
      candidate: seenSchema,
    })
    .optional(),
})
export type Compared = z.infer<typeof comparedSchema>

export interface Comparison {
  functions: Compared[]
  /** The probes, as `file:probe`, that were passed by calls on which the two versions agreed. */
  hits: Pair<string[]>
  /** Series of calls whose results differed, though not so as to reject. */
  suspects: Target[]
}

type Answer = Seen & { hits: string[] }
interface Lead {
  input: Trial
  aspect: Aspect
  answers: Pair<Answer>
}
type Row = { trial: Trial } & ({ why: string; isStall?: boolean } | { answers: Pair<Answer> })

const MOST_LEADS = 5
const SHRINK_MS = 5000
const CONFIRMATIONS = 2
/** A candidate that is merely slower gets this many times the limit. */
const PATIENCE = 5
/** How a call can fail without an error that a caller could expect: it hangs, runs out of room, or uses an unknown name. */
const STALL =
  /^(?:a call did not return in time|maximum (?:call stack|recursion)|Invalid \w+ length|MemoryError|\S+ is not defined|Cannot access '.*' before)/i
const NOT_REPEATABLE = 'the baseline gives different results for one input'

/** Calls both versions of each target, all in one language, on the same inputs. */
export async function compare(targets: readonly Target[], callers: Pair<Caller>): Promise<Comparison> {
  const planned = targets.map(plan)
  const rows = await tryBoth(
    planned.flatMap(({ trials }) => trials),
    callers,
    true,
  )
  const judged = planned.map(({ target, why }) =>
    judge(
      target,
      rows.filter(({ trial }) => trial.target === target),
      why,
    ),
  )
  const leads = judged.flatMap(({ lead }) => (lead?.input.target.isPublic ? lead : [])).slice(0, MOST_LEADS)
  const { confirmed, unsteady } = await confirm(leads, await shrunk(leads, callers), callers)
  const stalls = await stallsAmong(
    rows.filter(({ trial }) => !leads.some(({ input }) => input.target === trial.target)),
    callers,
  )
  const functions = judged.map(({ target, compared }): Compared => {
    const shown = (trial: Trial): string => showCall(target.label, callFor(trial), isPythonFile(target.path))
    const shaky = unsteady.find(({ input }) => input.target === target)
    if (shaky) return { ...compared, status: 'unsteady', reason: shown(shaky.input) }
    const stall = stalls.find(({ trial }) => trial.target === target)
    if (stall) return { ...compared, status: 'unanswered', reason: `${shown(stall.trial)}: ${stall.why}` }
    const lead = confirmed.find(({ input }) => input.target === target)
    if (!lead) return compared
    const { input, aspect, answers } = lead
    const seen = { baseline: seenSchema.parse(answers.baseline), candidate: seenSchema.parse(answers.candidate) }
    const counterexample = { route: target.routes.candidate, input: callFor(input), aspect, ...seen }
    return { ...compared, status: 'differs', counterexample }
  })
  const hitsOf = (side: Side): string[] =>
    judged.flatMap(({ agreed }) => agreed.flatMap((answers) => answers[side].hits))
  const suspects = judged.flatMap(({ target, isSuspect }) => (target.steps && isSuspect ? target : []))
  // Where one call shows the difference, a series adds nothing.
  const isShown = ({ path, steps }: Target): boolean =>
    confirmed.some(
      ({ input: { target } }) =>
        !target.steps && target.path === path && steps?.some(({ call }) => call.body === target.call?.body),
    )
  return {
    functions: functions.filter((_, at) => targets[at] && !isShown(targets[at])),
    hits: { baseline: hitsOf('baseline'), candidate: hitsOf('candidate') },
    suspects,
  }
}

function plan(target: Target): { target: Target; trials: Trial[]; why?: string } {
  const { make, call, code, path } = target
  const slots = [make, call].flatMap((signature) => (signature ? slotsOf(signature, code) : []))
  const made = make && make.parameters.length > 0 ? make.calls : [[]]
  const calls = call ? call.calls.map((args, at) => [...(made[at % made.length] ?? []), ...args]) : made
  try {
    if (target.steps) return { target, trials: seriesFor(target) }
    const inputs = inputsFor(
      slots,
      calls.filter(({ length }) => length === slots.length),
      code,
      isPythonFile(path),
    )
    return {
      target,
      trials: [...lazyVariantsOf(slots, inputs), ...inputs, ...oddVariantsOf(slots, inputs, code)].map((values) => ({
        target,
        slots,
        values,
      })),
    }
  } catch (error) {
    if (error instanceof NotExecutable) return { target, trials: [], why: error.message }
    throw error
  }
}

/**
 * With `againstItself`, the baseline runs twice: the second time with another hash seed and in the reverse order. An
 * input on which it disagrees with itself depends on time, chance or earlier calls, and shows nothing.
 */
async function tryBoth(trials: readonly Trial[], callers: Pair<Caller>, againstItself = false): Promise<Row[]> {
  const [before, after, again] = await Promise.all([
    outcomesOf(trials, 'baseline', callers),
    outcomesOf(trials, 'candidate', callers),
    againstItself ? outcomesOf(trials.toReversed(), 'baseline', callers, 1) : undefined,
  ])
  return trials.map((trial) => {
    const [baseline, candidate, twin] = [before, after, again].map((outcomes) => outcomes?.get(trial))
    if (!baseline || 'blocked' in baseline) return { trial, why: baseline?.blocked ?? 'it was not called' }
    if (!candidate || 'blocked' in candidate) {
      const isFair = !baseline.isMisuse && isAllowed(trial.slots, trial.values) && !isGuessed(trial)
      return {
        trial,
        why: `in the candidate, ${candidate?.blocked}`,
        isStall: isFair && stallOf(candidate) !== undefined,
      }
    }
    const isSteady = !twin || 'blocked' in twin || differenceOf(baseline, twin) === undefined
    return isSteady ? { trial, answers: { baseline, candidate } } : { trial, why: NOT_REPEATABLE }
  })
}

async function outcomesOf(
  trials: readonly Trial[],
  side: Side,
  callers: Pair<Caller>,
  seed = 0,
  callMs?: number,
): Promise<Map<Trial, Outcome | undefined>> {
  const groups = [...groupBy(trials, ({ target }) => target)]
  const requests = groups.map(([target, own]): Request => ({
    route: target.routes[side],
    calls: own.map(callFor),
    fresh: target.steps !== undefined && !target.make && !target.call,
  }))
  const columns = await callers[side](requests, seed, callMs)
  const outcomeAt = (column: Column<Outcome> | undefined, at: number): Outcome | undefined =>
    column && ('problem' in column ? { blocked: `it does not load alone (${column.problem})` } : column.outcomes[at])
  return new Map(
    groups.flatMap(([, own], group) => own.map((trial, at) => [trial, outcomeAt(columns[group], at)] as const)),
  )
}

/** Undefined where the two agree, `outside` for an input that the function does not take, and `guessed` for one that it may not. */
function verdictOn(
  trial: Trial,
  { baseline, candidate }: Pair<Answer>,
): Aspect | 'unsure' | 'guessed' | 'outside' | undefined {
  const difference = differenceOf(baseline, candidate)
  if (baseline.isMisuse) return 'outside'
  if (!isAllowed(trial.slots, trial.values) && difference !== 'consumed') return 'outside'
  return difference && difference !== 'unsure' && isGuessed(trial) ? 'guessed' : difference
}

function isGuessed({ slots, values }: Trial): boolean {
  return slots.some((slot, at) => slot.isGuessed && !isAtom(values[at], 'absent'))
}

function stallOf(outcome: Outcome | undefined): string | undefined {
  return outcome && 'blocked' in outcome && STALL.test(outcome.blocked) ? outcome.blocked : undefined
}

/** For each public target, the first input that only the baseline answered, if the candidate fails on it once more. */
async function stallsAmong(rows: readonly Row[], callers: Pair<Caller>): Promise<{ trial: Trial; why: string }[]> {
  const all = rows.flatMap((row) => ('why' in row && row.isStall && row.trial.target.isPublic ? row.trial : []))
  const firsts = [...groupBy(all, ({ target }) => target).values()].flatMap(([first]) => first ?? [])
  const again = await outcomesOf(firsts.slice(0, MOST_LEADS), 'candidate', callers, 0, PATIENCE * CALL_MS)
  return [...again].flatMap(([trial, outcome]) => {
    const why = stallOf(outcome)
    return why === undefined ? [] : { trial, why }
  })
}

function leadOf(row: Row): Lead[] {
  const aspect = 'answers' in row ? verdictOn(row.trial, row.answers) : undefined
  return 'answers' in row && aspect && aspect !== 'unsure' && aspect !== 'guessed' && aspect !== 'outside'
    ? [{ input: row.trial, aspect, answers: row.answers }]
    : []
}

function judge(
  target: Target,
  rows: readonly Row[],
  unplanned?: string,
): { target: Target; compared: Compared; agreed: Pair<Answer>[]; lead?: Lead; isSuspect?: boolean } {
  const ran = rows.flatMap((row) =>
    'answers' in row ? [{ ...row.answers, verdict: verdictOn(row.trial, row.answers) }] : [],
  )
  const agreed = ran.filter(({ verdict }) => verdict === undefined)
  const head = {
    name: target.label,
    path: target.path,
    line: target.line,
    public: target.isPublic,
    inputs: agreed.length,
  }
  const [lead] = rows
    .flatMap(leadOf)
    .toSorted((a, b) => JSON.stringify(a.input.values).length - JSON.stringify(b.input.values).length)
  const isSuspect = lead !== undefined || ran.some(({ verdict }) => verdict === 'guessed')
  if (isSuspect || ran.some(({ verdict }) => verdict === 'unsure'))
    return { target, compared: { ...head, status: 'unsure' }, agreed: [], lead, isSuspect }
  if (agreed.some(({ baseline }) => showsSomething(baseline, target.steps !== undefined)))
    return { target, compared: { ...head, status: 'same' }, agreed }
  const blocked = rows.flatMap((row) => ('why' in row ? [row.why] : []))[0]
  const reason =
    unplanned ?? blocked ?? (agreed.length > 0 ? 'it returns nothing to compare' : 'it took none of the inputs')
  return { target, compared: { ...head, inputs: 0, status: 'not_callable', reason }, agreed: [] }
}

function shrunk(leads: readonly Lead[], callers: Pair<Caller>): Promise<Lead[]> {
  const end = performance.now() + SHRINK_MS
  return shrink<Trial, Lead>(leads, {
    smallerThan: ({ input }) =>
      performance.now() > end
        ? []
        : [
            ...shorterSeries(input),
            ...simplerInputs(input.slots, input.values).map((values) => ({ ...input, values })),
          ],
    test: async (trials) => (await tryBoth(trials, callers)).flatMap(leadOf),
    isAlike: (a, b) => a.aspect === b.aspect,
  })
}

/** Each version must repeat its answer in fresh processes, in turns, so that a slow clock cannot pass for a difference. */
async function confirm(
  found: readonly Lead[],
  smallest: readonly Lead[],
  callers: Pair<Caller>,
): Promise<{ confirmed: Lead[]; unsteady: Lead[] }> {
  const leads = found.map((lead) => smallest.find(({ input }) => input.target === lead.input.target) ?? lead)
  const varies = { baseline: new Set<Lead>(), candidate: new Set<Lead>() }
  for (let seed = 1; seed <= CONFIRMATIONS; seed++) {
    for (const side of sides) {
      const again = await outcomesOf(
        leads.map(({ input }) => input),
        side,
        callers,
        seed + 1,
      )
      for (const lead of leads) {
        const outcome = again.get(lead.input)
        if (!outcome || 'blocked' in outcome || differenceOf(lead.answers[side], outcome)) varies[side].add(lead)
      }
    }
  }
  const steady = leads.filter((lead) => !varies.baseline.has(lead))
  return {
    confirmed: steady.filter((lead) => !varies.candidate.has(lead)),
    unsteady: steady.filter((lead) => varies.candidate.has(lead)),
  }
}
