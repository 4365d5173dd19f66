import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { z } from 'zod'
import type { TrialRecord } from '../experiment/record.js'
import { Session } from '../experiment/trial/session.js'
import { settingsSchema } from '../experiment/define/settings.js'
import { defineSuite, type Suite } from '../experiment/define/suite.js'
import { intentExperiment, type IntentDesign } from '../intent/index.js'
import type { MockScript } from '../model/index.js'

export interface RigSettings extends z.input<typeof settingsSchema> {
  out: string
  /** Plays the model in place of the bundled mock. */
  script?: MockScript
}

export interface IntentRig {
  suite: Suite
  run: (task: string, arm: string, repeat?: number) => Promise<TrialRecord>
  attachment: (record: TrialRecord, name: string) => string
  close: () => void
}

/** Runs single intent trials through the real harness, without vitest's scheduling. It is mock unless told otherwise. */
export async function intentRig(design: IntentDesign, { script, ...given }: RigSettings): Promise<IntentRig> {
  const settings = settingsSchema.parse({ mock: true, ...given })
  const experiment = await intentExperiment(design, settings)
  const suite = defineSuite('intent', script ? { ...experiment, mock: script } : experiment, settings)
  const session = new Session(settings)
  return {
    suite,
    run: async (task, arm, repeat = 0) => {
      const shared = { suite: suite.name, task, repeat }
      const record = await session.run(suite, { ...shared, arms: [arm] }, { ...shared, arm })
      if (!record) throw new Error('The run halted.', { cause: session.haltCause })
      return record
    },
    attachment: (record, name) =>
      readFileSync(join(given.out, record.attachments?.find((path) => basename(path) === name) ?? name), 'utf8'),
    close: () => session.close(),
  }
}
