import { AuditPage } from '../report/page.js'
import { recordBlocks, renderAuditRecord } from '../report/record.js'
import { countsOf, renderAuditSummary, type Bill, type SavedAudit } from '../report/summary.js'
import { classLabel } from '../report/words.js'
import { auditAll } from '../batch.js'
import { projectDescription } from '../codebase.js'
import { generatedTest } from '../execute/generated-test.js'
import { failing } from '../gate.js'
import type { Project } from '../inventory/files.js'
import { headOf } from '../provenance.js'
import { hasLiveRecord, saveRecord, saveTest } from '../records.js'
import { InputError } from '../../files/index.js'
import { readList, updateList } from '../inventory/list-file.js'
import { ACCEPTED, entryFor, withAcceptance } from '../review/accepted.js'
import { writeReviewFiles } from './review.js'
import type { Audit } from '../result.js'
import { needsModel, type Subject } from '../subject.js'
import type { CommandMeter } from '../../model/index.js'
import { count, groupBy, listSome } from '../../text/index.js'
import { isolationFor } from '../../workspace/index.js'
import type { AuditFlags } from './flags.js'
import { connect, forecast, NO_MODEL, type Models } from './model.js'
import { exitCodes, print, printJson, tell, type ExitCode } from '../../terminal/index.js'

export interface Job extends Project {
  flags: AuditFlags
  meter: CommandMeter
  words: string[]
  subjects: Subject[]
  runs: number
  /** The user has seen the estimate and said yes. */
  confirmed: boolean
}

interface Result {
  audit: SavedAudit
  /** With the code that the model chose, if it had only candidates. */
  subject: Subject
}

export async function runAudits(job: Job): Promise<ExitCode> {
  const { flags, subjects, meter } = job
  const models = flags.mock || subjects.some(needsModel) ? await connect(flags, meter) : NO_MODEL
  const { sentence, ...estimate } = forecast(subjects, job.runs, models)
  if (flags.accept && models.mock)
    throw new InputError('--accept needs a real model: mock replies say nothing about the code.')
  const accepted = new Map(readList(job.root, ACCEPTED).map((entry) => [entry.id, entry]))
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
  const { results, cached } = await auditAndSave(job, models)
  const done = results.filter(({ audit }) => audit.outcome !== 'error')
  if (flags.accept) {
    const entries = new Map(
      done.map(({ audit, subject }) => [audit.id, entryFor(audit, subject, accepted.get(audit.id))]),
    )
    await updateList(job.root, ACCEPTED, entries)
    for (const [id, entry] of entries) if (entry) accepted.set(id, entry)
    tell(`${ACCEPTED.name} now accepts what ${count(done.length, 'requirement')} showed. Read it, and commit it.`)
  }
  const audited = results.map(({ audit, subject }) => ({
    subject,
    audit: { ...audit, ...withAcceptance(audit, subject, accepted.get(audit.id)) },
  }))
  const audits = audited.map(({ audit }) => audit)
  report(audits, { ...meter.bill, cached }, models, flags)
  await writeReviewFiles({ audited, mock: models.mock, unaudited: null }, flags)
  return exitCodeFor(audits, models, flags)
}

async function auditAndSave(
  { root, flags, files, words, subjects, runs, meter }: Job,
  models: Models,
): Promise<{ results: Result[]; cached: number }> {
  const { name: model, mock } = models
  const head = await headOf(root)
  const saved = new Map<Audit, Result>()
  const page = new AuditPage(root, mock)
  const onAudit = (audit: Audit, subject: Subject): void => {
    tell(`${mock ? 'MOCK ' : ''}[${saved.size + 1}/${subjects.length}] ${audit.id}: ${classLabel(audit)}`)
    saved.set(audit, { subject, audit: { ...audit, record: null, generatedTest: null } })
    if (audit.outcome !== 'classified') return
    if (mock && hasLiveRecord(root, subject))
      return tell(`${audit.id} keeps its record from a real model; the mock's is not saved.`)
    const test = generatedTest(audit, mock)
    saveTest(root, audit, test)
    const blocks = recordBlocks(audit, subject, { time: new Date(), head, model, mock, runs, test })
    const record = saveRecord(root, subject, renderAuditRecord(blocks, mock))
    page.add(audit, blocks)
    saved.set(audit, { subject, audit: { ...audit, record, generatedTest: test?.file ?? null } })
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
    files,
    maxCode: flags.maxCode,
    sandbox: flags.sandbox,
    execute: flags.execute,
  })
  if (audits.length > 0) tell(`Page: ${page.save(audits)}`)
  return { results: audits.flatMap((audit) => saved.get(audit) ?? []), cached }
}

function report(audits: SavedAudit[], bill: Bill, { name: model, mock }: Models, { json }: AuditFlags): void {
  const segments = Object.fromEntries(
    [...groupBy(audits, ({ segment }) => segment)].map(([name, own]) => [name, countsOf(own)]),
  )
  const breaches = failing(audits, ['breach']).map(({ id }) => id)
  if (json) printJson({ schemaVersion: 1, mock, model, audits, breaches, counts: countsOf(audits), segments, bill })
  else print(renderAuditSummary(audits, bill, mock))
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
  for (const { id, reason } of errors) tell(`error: ${id} was not audited: ${reason}`)
  return errors.length > 0 ? exitCodes.incomplete : exitCodes.done
}
