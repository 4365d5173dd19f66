import { beforeAll, type TestContext } from 'vitest'
import { Fault, InputError, StorageError } from '../../files/index.js'
import type { Suite } from '../define/suite.js'
import { cellsOf, type TrialGroup } from '../plan/schedule.js'
import type { TrialRecord } from '../record.js'
import type { Session } from './session.js'
import { showRecord, trialTest, withoutStack } from './trial-test.js'

export function registerTrials(
  suite: Suite,
  blocks: TrialGroup[],
  sessionOf: () => Session,
  onRecord?: (record: TrialRecord, context: TestContext) => void,
): void {
  if (blocks.length > 0) beforeAll(() => beforeTrials(suite, blocks, sessionOf()), 0)
  for (const block of blocks) {
    for (const cell of cellsOf(block)) {
      trialTest(cell, async (context) => {
        const session = sessionOf()
        const { ui, out, mock } = session.settings
        const record = await session.run(suite, block, cell)
        if (!record) return context.skip(`not run: ${session.haltCause?.message ?? session.stopReason}`)
        onRecord?.(record, context)
        if (mock) assertScripted(record, suite.mockPasses(cell))
        await showRecord(record, context, { ui, folder: out })
      })
    }
  }
}

/** A failure here halts the run, so that no trial starts unprepared. */
async function beforeTrials(suite: Suite, blocks: readonly TrialGroup[], session: Session): Promise<void> {
  if (session.halted) return
  const controller = new AbortController()
  const stopListening = session.onHalt((reason) => controller.abort(reason))
  try {
    await suite.beforeTrials([...new Set(blocks.map(({ task }) => task))], controller.signal)
  } catch (error) {
    if (controller.signal.aborted) return
    if (!(error instanceof InputError || error instanceof Fault || error instanceof StorageError)) throw error
    session.halt(error)
  } finally {
    stopListening()
  }
}

function assertScripted({ status, reason }: TrialRecord, passes: boolean | undefined): void {
  const scripted = passes ? 'passed' : 'failed'
  if (passes === undefined || status === 'skipped' || status === scripted) return
  throw withoutStack(`MOCK: the script says that this trial ${scripted}, but it ${status}. ${reason ?? ''}`.trim())
}
