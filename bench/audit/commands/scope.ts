import { withCodeCandidates } from '../find/suggest.js'
import { listFiles } from '../inventory/files.js'
import { hasCode, type Inventory, type Requirement } from '../inventory/inventory.js'
import { readSettings, type AuditSettings } from '../inventory/settings.js'
import {
  askAmbient,
  describeTouched,
  readAmbientReply,
  SKIP_HOURS,
  skippedSegments,
  skipSegments,
} from '../scope/ambient.js'
import { touchedSince } from '../scope/changed.js'
import { converse } from '../scope/conversation.js'
import { confirm } from '../scope/dialogue.js'
import { requirementsNamed } from '../scope/selection.js'
import { pairSubject, subjectOf, withContext } from '../subject.js'
import { InputError } from '../../files/index.js'
import { withMeter, type CommandMeter, type ModelConfig } from '../../model/index.js'
import type { AuditFlags } from './flags.js'
import { connect, forecast } from './model.js'
import { requireReviewFiles, writeReviewFiles } from './review.js'
import { runAudits, type Job } from './run.js'
import { withDialogue } from './terminal.js'
import { canAsk, exitCodes, print, printJson, tell, type ExitCode } from '../../terminal/index.js'

interface Request {
  root: string
  /** Null for a pair, which needs no overlay. */
  inventory: Inventory | null
  ids: string[]
  flags: AuditFlags
}

/** Settles what the user wants audited, and audits it. */
export function chooseAndAudit(request: Request, loadConfig: () => Promise<ModelConfig>): Promise<void> {
  return withMeter(request.flags, loadConfig, (meter) => auditChosen(request, meter))
}

async function auditChosen({ root, inventory: read, ids, flags }: Request, meter: CommandMeter): Promise<ExitCode> {
  requireReviewFiles(flags)
  const inventory = read && flags.suggest ? await withCodeCandidates(read, ids) : read
  const settings = readSettings(root)
  const files = inventory?.files ?? (await listFiles(root))
  const base = { root, flags, meter, files, words: settings.words, runs: flags.runs ?? settings.runs, confirmed: false }
  if (!inventory) {
    const pair = pairSubject(root, flags.requirement?.trim() ?? '', flags.code ?? [])
    return runAudits({ ...base, subjects: await withContext([pair], base) })
  }
  const jobFor = async (chosen: Requirement[]): Promise<Job> => {
    const subjects = chosen.map((one) => subjectOf(one, inventory))
    return { ...base, subjects: await withContext(subjects, base) }
  }
  if (ids.length > 0) return runAudits(await jobFor(requirementsNamed(ids, inventory)))
  if (flags.changed !== undefined) {
    const chosen = await chooseAmbient(flags.changed, inventory, settings, flags)
    return Array.isArray(chosen) ? runAudits(await jobFor(chosen)) : chosen
  }
  const job = await chooseInConversation(inventory, jobFor, base)
  if (job) return runAudits(job)
  return withoutAudit('Nothing was audited.', [], flags)
}

async function chooseInConversation(
  inventory: Inventory,
  jobFor: (chosen: Requirement[]) => Promise<Job>,
  { runs, flags, meter }: Pick<Job, 'runs' | 'flags' | 'meter'>,
): Promise<Job | null> {
  if (!canAsk()) {
    throw new InputError(
      'Name the requirements to audit, or give --changed REF. There is no terminal here to ask in; --list shows the IDs.',
    )
  }
  if (inventory.requirements.length === 0) return null
  // A missing key should stop the command before the questions, not after them.
  const models = await connect(flags, meter)
  return withDialogue(async (dialogue) => {
    const scope = await converse(inventory, runs, dialogue)
    if (!scope) return null
    const job = { ...(await jobFor(scope.requirements)), runs: scope.runs, confirmed: true }
    dialogue.say(forecast(job.subjects, job.runs, models).sentence)
    return (await confirm(dialogue, 'Run the audit?')) ? job : null
  })
}

/** The requirements to audit, or the exit code when there are none. */
async function chooseAmbient(
  ref: string,
  inventory: Inventory,
  { ambient }: AuditSettings,
  flags: AuditFlags,
): Promise<Requirement[] | ExitCode> {
  const { root } = inventory
  const asking = flags.reply === undefined
  const all = await touchedSince(ref, inventory)
  if (all.length === 0 && !flags.suggest && !inventory.requirements.some(hasCode))
    return withoutAudit(
      'No requirement has tagged or confirmed code, so no change can select one. Add --suggest.',
      [],
      flags,
    )
  if (asking && !ambient)
    return withoutAudit('The project sets `ambient: false`, so no audit is offered.', [], flags, all.length > 0)
  // A gate must see every touched requirement, whatever was silenced at this desk.
  const skipped = flags.failOn ? new Map() : skippedSegments(root)
  const touched = all.filter(({ segment }) => !skipped.has(segment))
  if (touched.length < all.length)
    tell(`Segments left out after the reply skip-arrow: ${[...skipped.keys()].join(', ')}.`)
  if (touched.length === 0) return withoutAudit('This change touches no requirement to audit.', [], flags, false)
  if (asking && (flags.json || !canAsk())) {
    return withoutAudit(
      `${describeTouched(touched)}\nTo audit them, add --reply all, or --reply with a list.`,
      touched,
      flags,
    )
  }
  if (asking) tell(describeTouched(touched))
  const reply = asking
    ? await withDialogue((dialogue) => askAmbient(touched, dialogue))
    : readAmbientReply(flags.reply?.trim() ?? '', touched)
  if ('problem' in reply) throw new InputError(`--reply: ${reply.problem}`)
  if (reply.audit.length > 0) return reply.audit
  if (reply.skip.length === 0) return withoutAudit('Nothing was audited.', touched, flags)
  skipSegments(root, reply.skip)
  return withoutAudit(`For ${SKIP_HOURS} hours, --changed leaves out ${reply.skip.join(', ')}.`, touched, flags)
}

/** Declining is free, but a gate cannot pass on what it was not shown. */
async function withoutAudit(
  message: string,
  touched: Requirement[],
  flags: AuditFlags,
  owed = true,
): Promise<ExitCode> {
  const { json, failOn } = flags
  await writeReviewFiles({ audited: [], mock: false, unaudited: owed ? message : null }, flags)
  if (json)
    printJson({
      schemaVersion: 1,
      touched: touched.map(({ id, segment, status, text }) => ({ id, segment, status, text })),
      audits: [],
    })
  else print(message)
  if (!failOn || !owed) return exitCodes.done
  tell('--fail-on cannot decide, since nothing was audited.')
  return exitCodes.incomplete
}
