import { renderAuditRecord } from '../report/record.js'
import { countsOf, renderAuditSummary, type SavedAudit } from '../report/summary.js'
import { classLabel } from '../report/words.js'
import { DEFAULT_MAX_CODE } from '../audit.js'
import { auditAll, type Bill } from '../batch.js'
import { projectDescription } from '../codebase.js'
import { generatedTest } from '../execute/generated-test.js'
import { failing } from '../gate.js'
import { moduleNames } from '../inventory/files.js'
import { headOf } from '../provenance.js'
import { hasLiveRecord, saveRecord, saveTest } from '../records.js'
import type { Audit } from '../result.js'
import { confirm } from '../scope/dialogue.js'
import type { Subject } from '../subject.js'
import { InputError } from '../../files/index.js'
import { groupBy, listSome, secretRedactor } from '../../text/index.js'
import { isolationFor } from '../../workspace/index.js'
import type { AuditFlags } from './flags.js'
import { connect, forecast, NO_MODEL, type Models } from './model.js'
import { inTerminal, withDialogue } from './terminal.js'
import { exitCodes, print, printJson, tell, type ExitCode } from '../../terminal/index.js'

export interface Job {
  root: string
  flags: AuditFlags
  files: string[]
  words: string[]
  subjects: Subject[]
  runs: number
  /** The user has seen the estimate and said yes. */
  confirmed: boolean
}

const ASK_ABOVE_USD = 25

export async function runAudits(job: Job): Promise<ExitCode> {
  const { flags, subjects } = job
  const models = flags.mock || subjects.some(({ files }) => files.length > 0) ? await connect(flags) : NO_MODEL
  const { sentence, ...estimate } = forecast(subjects, job.runs, models)
  if (flags.dryRun) {
    if (flags.json)
      printJson({ schemaVersion: 1, mock: models.mock, requirements: subjects.map(({ id }) => id), estimate })
    else print(sentence)
    return flags.failOn ? exitCodes.incomplete : exitCodes.done
  }
  if (!job.confirmed) await announce(sentence, estimate.costUsd, flags)
  if (flags.execute) await isolationFor(flags.sandbox)
  const interrupt = new AbortController()
  const stop = (): void => interrupt.abort()
  process.once('SIGINT', stop)
  try {
    const { audits, bill } = await auditAndSave(job, models, interrupt.signal)
    report(audits, bill, models, flags)
    return exitCodeFor(audits, models, flags)
  } catch (error) {
    if (!interrupt.signal.aborted) throw error
    tell('Interrupted. Finished records are saved, and finished calls are in the cache.')
    return exitCodes.interrupted
  } finally {
    process.off('SIGINT', stop)
    stop()
  }
}

async function announce(sentence: string, costUsd: number | null, { yes }: AuditFlags): Promise<void> {
  tell(sentence)
  if (yes || (costUsd ?? 0) <= ASK_ABOVE_USD) return
  if (!inTerminal()) throw new InputError(`That is over $${ASK_ABOVE_USD}. Add --yes to run it anyway.`)
  if (!(await withDialogue((dialogue) => confirm(dialogue, 'Run the audit?'))))
    throw new InputError('Nothing was audited.')
}

async function auditAndSave(
  { root, flags, files, words, subjects, runs }: Job,
  models: Models,
  signal: AbortSignal,
): Promise<{ audits: SavedAudit[]; bill: Bill }> {
  const { name: model, mock } = models
  const head = await headOf(root)
  const saved = new Map<Audit, SavedAudit>()
  const onAudit = (audit: Audit, subject: Subject): void => {
    tell(`${mock ? 'MOCK ' : ''}[${saved.size + 1}/${subjects.length}] ${audit.id}: ${classLabel(audit)}`)
    saved.set(audit, { ...audit, record: null, generatedTest: null })
    if (audit.outcome !== 'classified') return
    if (mock && hasLiveRecord(root, subject))
      return tell(`${audit.id} keeps its record from a real model; the mock's is not saved.`)
    const test = generatedTest(audit, mock)
    saveTest(root, audit, test)
    const record = saveRecord(
      root,
      subject,
      renderAuditRecord(audit, subject, { time: new Date(), head, model, mock, runs, test }),
    )
    saved.set(audit, { ...audit, record, generatedTest: test?.file ?? null })
  }
  const { audits, bill } = await auditAll(subjects, {
    root,
    runs,
    words,
    signal,
    onAudit,
    modelFor: models.modelFor,
    cacheKey: flags.cache ? models.settings : null,
    description: flags.codebase ?? projectDescription(root),
    modules: moduleNames(files),
    maxCode: flags.maxCode ?? DEFAULT_MAX_CODE,
    sandbox: flags.sandbox,
    execute: flags.execute,
  })
  return { audits: audits.flatMap((audit) => saved.get(audit) ?? []), bill }
}

function report(audits: SavedAudit[], bill: Bill, { name: model, mock }: Models, { json }: AuditFlags): void {
  const segments = Object.fromEntries(
    [...groupBy(audits, ({ segment }) => segment)].map(([name, own]) => [name, countsOf(own)]),
  )
  const text = json
    ? JSON.stringify({ schemaVersion: 1, mock, model, audits, counts: countsOf(audits), segments, bill }, null, 2)
    : renderAuditSummary(audits, bill, mock)
  print(secretRedactor()(text))
}

function exitCodeFor(audits: Audit[], { mock }: Models, { failOn, mock: mockTyped }: AuditFlags): ExitCode {
  if (failOn && mock && !mockTyped) {
    tell('MOCK: --fail-on cannot decide on mock replies that only MOCK_BACKEND asked for. Unset it, or pass --mock.')
    return exitCodes.incomplete
  }
  const failed = failing(audits, failOn ?? [])
  if (failed.length > 0) {
    tell(`${mock ? 'MOCK: ' : ''}--fail-on ${failOn?.join(',')} is met by ${listSome(failed.map(({ id }) => id))}.`)
    return exitCodes.failed
  }
  const errors = audits.filter(({ outcome }) => outcome === 'error')
  for (const { id, reason } of errors) tell(secretRedactor()(`error: ${id} was not audited: ${reason}`))
  return errors.length > 0 ? exitCodes.incomplete : exitCodes.done
}
