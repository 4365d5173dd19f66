import { renderAuditRecord } from '../report/record.js'
import { countsOf, renderAuditSummary, type Bill, type SavedAudit } from '../report/summary.js'
import { classLabel } from '../report/words.js'
import { DEFAULT_MAX_CODE } from '../audit.js'
import { auditAll } from '../batch.js'
import { projectDescription } from '../codebase.js'
import { generatedTest } from '../execute/generated-test.js'
import { failing } from '../gate.js'
import { moduleNames } from '../inventory/files.js'
import { headOf } from '../provenance.js'
import { hasLiveRecord, saveRecord, saveTest } from '../records.js'
import type { Audit } from '../result.js'
import { withContext, type Subject } from '../subject.js'
import type { CommandMeter } from '../../model/index.js'
import { groupBy, listSome, secretRedactor } from '../../text/index.js'
import { isolationFor } from '../../workspace/index.js'
import type { AuditFlags } from './flags.js'
import { connect, forecast, NO_MODEL, type Models } from './model.js'
import { exitCodes, print, printJson, tell, type ExitCode } from '../../terminal/index.js'

export interface Job {
  root: string
  flags: AuditFlags
  meter: CommandMeter
  files: string[]
  words: string[]
  subjects: Subject[]
  runs: number
  /** The user has seen the estimate and said yes. */
  confirmed: boolean
}

export async function runAudits(chosen: Job): Promise<ExitCode> {
  const job = { ...chosen, subjects: await withContext(chosen.subjects, chosen.root) }
  const { flags, subjects, meter } = job
  const models = flags.mock || subjects.some(({ files }) => files.length > 0) ? await connect(flags, meter) : NO_MODEL
  const { sentence, ...estimate } = forecast(subjects, job.runs, models)
  if (flags.dryRun) {
    if (flags.json)
      printJson({ schemaVersion: 1, mock: models.mock, requirements: subjects.map(({ id }) => id), estimate })
    else print(sentence)
    return flags.failOn ? exitCodes.incomplete : exitCodes.done
  }
  if (!job.confirmed) {
    tell(sentence)
    await models.approve(estimate.usage)
  }
  if (flags.execute) await isolationFor(flags.sandbox)
  const { audits, cached } = await auditAndSave(job, models)
  report(audits, { ...meter.bill, cached }, models, flags)
  return exitCodeFor(audits, models, flags)
}

async function auditAndSave(
  { root, flags, files, words, subjects, runs, meter }: Job,
  models: Models,
): Promise<{ audits: SavedAudit[]; cached: number }> {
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
  const { audits, cached } = await auditAll(subjects, {
    root,
    runs,
    words,
    signal: meter.signal,
    onAudit,
    modelFor: models.modelFor,
    cacheKey: flags.cache ? models.settings : null,
    description: flags.codebase ?? projectDescription(root),
    modules: moduleNames(files),
    maxCode: flags.maxCode ?? DEFAULT_MAX_CODE,
    sandbox: flags.sandbox,
    execute: flags.execute,
  })
  return { audits: audits.flatMap((audit) => saved.get(audit) ?? []), cached }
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
