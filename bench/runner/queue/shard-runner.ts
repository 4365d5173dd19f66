import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import {
  planDifferences,
  readJournal,
  requireModelFor,
  runFiles,
  savedLines,
  type Plan,
} from '../../experiment/index.js'
import { InputError, packageVersion } from '../../files/index.js'
import { withScratch } from '../../workspace/index.js'
import type { VitestHost } from '../vitest/host.js'
import { suiteFiles } from '../selection.js'
import type { QueuedRun, ShardJob, ShardResult } from './messages.js'
import type { ShardAttempt } from './shared-spending.js'

/** Runs one shard through the same vitest path as `run`, in a scratch folder, and gives back what that folder got. */
export async function runShard(
  host: VitestHost,
  queued: QueuedRun,
  { groups }: ShardJob,
  attempt: ShardAttempt,
): Promise<ShardResult> {
  if (queued.release !== packageVersion) {
    throw new InputError(
      `The run uses intentbench ${queued.release}, and this worker has ${packageVersion}. Install the same release.`,
    )
  }
  return withScratch('shard', async (out) => {
    const settings = { ...queued.settings, out, spendingLink: attempt.id, resumed: false }
    const loaded = await host.load(suiteFiles(queued.selection), settings, { withPlans: true })
    try {
      requireSameSuites(queued.plans, loaded.plans)
      requireModelFor(loaded.plans, settings)
    } catch (error) {
      await loaded.cancel()
      throw error
    }
    const { spent: _spent, ...end } = await loaded.run(
      { settings: { ...settings, spent: attempt.total }, groups },
      () => undefined,
    )
    const records = existsSync(join(out, runFiles.journal)) ? readJournal(out).records : []
    const trials = records.map((record) => ({
      record,
      files: (record.attachments ?? []).map((path): [string, string] => [
        basename(path),
        readFileSync(join(out, path), 'utf8'),
      ]),
    }))
    return { ...end, attempt: attempt.id, trials, replies: [...savedLines(out)] }
  })
}

function requireSameSuites(wanted: readonly Plan[], own: readonly Plan[]): void {
  const differences = wanted.flatMap((plan) => {
    const mine = own.find(({ suite }) => suite === plan.suite)
    return (mine ? planDifferences(plan, mine) : ['it is missing']).map((difference) => `${plan.suite}: ${difference}`)
  })
  if (differences.length === 0) return
  throw new InputError(
    `This worker does not have the run's suite (${differences.join('; ')}). Check out the same commit as the run.`,
  )
}
