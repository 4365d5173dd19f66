import { afterAll, beforeAll, describe, test } from 'vitest'
import { InputError } from '../../files/index.js'
import { needsConsent } from '../../model/index.js'
import { dollars } from '../../text/index.js'
import type { GateResult } from '../analysis/gates.js'
import { judgeRun, requireGatedArms } from '../analysis/outcome.js'
import { summarize } from '../analysis/summary.js'
import { runSettings } from './context.js'
import type { Experiment, Task } from './definition.js'
import { estimateCost, requireModelFor } from '../plan/preflight.js'
import type { TrialRecord } from '../record.js'
import { blocksOf, cellsOf, inRunningOrder, type TrialGroup } from '../plan/schedule.js'
import { Session } from '../trial/session.js'
import { defineSuite, type Suite } from './suite.js'
import { assertGate, showRecord, trialTest, withoutStack } from '../trial/trial-test.js'

let collected: Suite[] | undefined

/** Declares tasks × arms × repeats. Each trial becomes a concurrent vitest test, and each gate a test after them. */
export function experiment<T extends Task, Output, Context = void>(
  name: string,
  definition: Experiment<T, Output, Context>,
): void {
  const suite = defineSuite(name, definition, runSettings())
  if (collected) collected.push(suite)
  else registerWhole(suite)
}

/** Gathers the experiments that `load` declares without registering them: the command line chooses their trials. */
export async function collectSuites(load: () => Promise<unknown>): Promise<Suite[]> {
  const suites: Suite[] = []
  collected = suites
  await load().finally(() => (collected = undefined))
  return suites
}

export function registerTrials(
  suite: Suite,
  blocks: TrialGroup[],
  session: Session,
  onRecord?: (record: TrialRecord) => void,
): void {
  const { ui, out, mock } = session.settings
  for (const block of blocks) {
    for (const cell of cellsOf(block)) {
      trialTest(cell, async (context) => {
        const record = await session.run(suite, block, cell)
        if (!record) return context.skip(`not run: ${session.haltCause?.message ?? session.stopReason}`)
        onRecord?.(record)
        if (mock) assertScripted(record, suite.mockPasses(cell))
        await showRecord(record, context, { ui, folder: out })
      })
    }
  }
}

function assertScripted({ status, reason }: TrialRecord, passes: boolean | undefined): void {
  const scripted = passes ? 'passed' : 'failed'
  if (passes === undefined || status === 'skipped' || status === scripted) return
  throw withoutStack(`MOCK: the script says that this trial ${scripted}, but it ${status}. ${reason ?? ''}`.trim())
}

/** Under plain vitest, a suite runs all of its plan and then its own gates. */
function registerWhole(suite: Suite): void {
  const settings = runSettings()
  const plan = suite.plan()
  requireModelFor([plan], settings)
  requireGatedArms(plan.gates ?? {}, suite.armNames)
  if (plan.tasks.length === 0)
    throw new InputError(`experiment "${suite.name}" has no task to run. Give it at least one.`)
  const blocks = inRunningOrder(blocksOf(plan), settings.seed)
  const estimate = estimateCost([plan], blocks, settings)
  if (needsConsent(estimate.atLeastUsd, settings)) {
    throw new InputError(
      `experiment "${suite.name}" would cost about ${dollars(estimate.atLeastUsd)}. To run it anyway, give the reporter { yes: true }.`,
    )
  }
  const session = new Session(settings)
  const records: TrialRecord[] = []
  const gatesOn = (done: TrialRecord[]): GateResult[] =>
    judgeRun(summarize({ plans: [plan], records: done }), [plan], settings).gates
  let results: GateResult[] | undefined

  describe(suite.name, { shuffle: false }, () => {
    beforeAll(() => session.writePlan(plan))
    afterAll(() => {
      session.close()
      if (session.haltCause) throw session.haltCause
    })
    registerTrials(suite, blocks, session, (record) => records.push(record))
    for (const [index, { name }] of gatesOn([]).entries()) {
      test(`gate: ${name}`, { concurrent: false, retry: 0 }, () => {
        const result = (results ??= gatesOn(records))[index]
        if (result) assertGate(result)
      })
    }
  })
}
