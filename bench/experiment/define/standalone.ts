import { afterAll, beforeAll, describe, test } from 'vitest'
import { InputError } from '../../files/index.js'
import type { GateResult } from '../analysis/gates.js'
import { judgeRun, requireGatedArms } from '../analysis/outcome.js'
import { summarize } from '../analysis/summary.js'
import { requireModelFor } from '../plan/preflight.js'
import { finishedRecords } from '../plan/resume.js'
import { planWork, spentOn } from '../plan/work.js'
import { cellKey, isMeasured } from '../record.js'
import { readProgress } from '../store/folder.js'
import type { RunData } from '../store/journal.js'
import { takeTurn } from '../store/turn.js'
import { registerTrials } from '../trial/register.js'
import { Session } from '../trial/session.js'
import { assertGate, nameInUi, selectedBeside, showRecord, trialTest, verdictLines } from '../trial/trial-test.js'
import { costRefusal } from './consent.js'
import type { Settings } from './settings.js'
import type { Suite } from './suite.js'

/** Under the user's own vitest, a suite runs what is left of its plan and then its own gates. */
export function registerStandalone(suite: Suite, settings: Settings): void {
  const { out, resumed, ui } = settings
  const earlier = resumed && out !== undefined ? ownPart(readProgress(out), suite.name) : undefined
  const { plans, groups } = planWork([suite.plan()], earlier, settings, out ?? '')
  requireModelFor(plans, settings)
  for (const { gates = {}, tasks } of plans) {
    requireGatedArms(gates, suite.armNames)
    if (tasks.length === 0) throw new InputError(`experiment "${suite.name}" has no task to run. Give it at least one.`)
  }
  // A trial that was skipped, and then measured, has both records in the journal.
  const finished = finishedRecords(earlier, plans)
  const measured = new Set(finished.filter(isMeasured).map(cellKey))
  const standing = finished.filter((record) => isMeasured(record) || !measured.has(cellKey(record)))
  const records = new Map(standing.map((record) => [cellKey(record), record]))
  const soFar = (): RunData => ({ plans, records: [...records.values()] })
  const refusal = costRefusal(soFar(), settings)
  if (refusal) throw refusal
  const gates = (): GateResult[] => judgeRun(summarize(soFar()), plans, settings).gates
  let results: GateResult[] | undefined

  describe(nameInUi(suite.name, ui && settings.mock ? 'MOCK' : ''), { shuffle: false }, () => {
    const session = sessionOfSuite(settings)
    beforeAll(() => plans.forEach((plan) => session().writePlan(plan)))
    for (const record of records.values())
      trialTest(record, (context) => showRecord(record, context, { ui, folder: out }))
    let ended = 0
    registerTrials(suite, groups, session, (record, context) => {
      records.set(cellKey(record), record)
      // The first estimate may be a guess, so it is made again after 1, 2, 4, 8… trials.
      const late = Number.isInteger(Math.log2(++ended)) && costRefusal(soFar(), settings, selectedBeside(context))
      if (late) session().halt(late)
    })
    if (ui) {
      test('verdict', { concurrent: false, retry: 0 }, async ({ annotate }) => {
        const summary = summarize(soFar()).suites[suite.name]
        for (const line of summary ? verdictLines(summary) : []) await annotate(line, 'verdict')
      })
    }
    for (const [index, { name }] of gates().entries()) {
      test(`gate: ${name}`, { concurrent: false, retry: 0 }, () => {
        const result = (results ??= gates())[index]
        if (result) assertGate(result)
      })
    }
  })
}

function ownPart(run: RunData | undefined, name: string): RunData | undefined {
  const isOwn = ({ suite }: { suite: string }): boolean => suite === name
  return run && { plans: run.plans.filter(isOwn), records: run.records.filter(isOwn) }
}

/** Suites may run in separate processes, so under a budget they take turns, and each starts from what the journal shows spent. */
function sessionOfSuite(settings: Settings): () => Session {
  const { out, budgetUsd, budgetTokens } = settings
  let { spent } = settings
  let session: Session | undefined
  let endTurn: (() => void) | undefined
  beforeAll(async () => {
    if (out === undefined || (budgetUsd ?? budgetTokens) === undefined) return
    endTurn = await takeTurn(out)
    spent = spentOn(readProgress(out)?.records ?? [])
  }, 0)
  afterAll(() => {
    session?.close()
    endTurn?.()
    if (session?.haltCause) throw session.haltCause
  })
  return () => (session ??= new Session({ ...settings, spent }))
}
