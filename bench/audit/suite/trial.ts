import { z } from 'zod'
import { suiteOptions, type Trial } from '../../experiment/index.js'
import { makeScratch, modeForOwnCode, removeTree, sandboxModes } from '../../workspace/index.js'
import { askerFor } from '../ask.js'
import { auditSubject } from '../audit.js'
import { DEFAULT_MAX_CODE, DEFAULT_RUNS } from '../inventory/settings.js'
import type { Audit } from '../result.js'
import type { Subject } from '../subject.js'

export interface Audited {
  subject: Subject
  audit: Audit
}

export type TrialAudit = (subject: Subject, root: string, trial: Trial) => Promise<Audited>

const optionsSchema = z.object({ sandbox: z.enum(sandboxModes).default('auto'), full: z.boolean().default(false) })

export function auditSuiteOptions(): z.output<typeof optionsSchema> {
  return suiteOptions(optionsSchema)
}

/** One whole audit as a trial. It has no cache, and writes no record into the project. */
export function trialAudit(): TrialAudit {
  const { sandbox: asked } = auditSuiteOptions()
  const usual = {
    runs: DEFAULT_RUNS,
    description: '',
    words: [],
    modules: new Set<string>(),
    maxCode: DEFAULT_MAX_CODE,
    execute: true,
  }
  return async (subject, root, { chat, signal, mock }) => {
    const sandbox = mock ? await modeForOwnCode(asked) : asked
    return { subject, audit: await auditSubject(subject, { ...usual, root, sandbox, signal, ask: askerFor(chat) }) }
  }
}

/** An empty folder that lasts as long as the trial. */
export function folderFor(trial: Trial): string {
  const folder = makeScratch('audit')
  trial.defer(() => removeTree(folder))
  return folder
}
