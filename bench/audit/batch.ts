import pLimit from 'p-limit'
import { Fault, messageOf } from '../files/index.js'
import { ContextOverflow, InvalidOutput, type ChatModel } from '../model/index.js'
import { askerFor } from './ask.js'
import { auditSubject, TooMuchCode, unaudited, type AuditOptions } from './audit.js'
import { cachedAsker } from './cache.js'
import { withChosenCode } from './find/choose.js'
import { moduleNames, type Project } from './inventory/files.js'
import type { Audit } from './result.js'
import type { Subject } from './subject.js'

export interface BatchOptions extends Omit<AuditOptions, 'ask' | 'modules'>, Project {
  modelFor: (subject: Subject) => ChatModel
  /** Everything besides the prompt that shapes a reply; null bypasses the cache. */
  cacheKey: unknown
  onAudit: (audit: Audit, subject: Subject) => void
}

const REQUIREMENTS_AT_ONCE = 3

/** Audits each requirement. One that fails becomes an error of its own, and the others go on. */
export async function auditAll(
  subjects: readonly Subject[],
  options: BatchOptions,
): Promise<{ audits: Audit[]; cached: number }> {
  const { root, signal, cacheKey } = options
  const modules = moduleNames(options.files)
  let cached = 0

  async function auditOne(given: Subject): Promise<[Audit, Subject]> {
    const model = options.modelFor(given)
    const asker = askerFor((request) => model.chat(request))
    const key = { settings: cacheKey, model: model.name, mock: model.mock }
    const ask = cacheKey === null ? asker : cachedAsker(asker, root, key, () => cached++)
    let subject = given
    try {
      subject = await withChosenCode(given, ask, options)
      return [await auditSubject(subject, { ...options, modules, ask }), subject]
    } catch (error) {
      signal?.throwIfAborted()
      if (![Fault, InvalidOutput, ContextOverflow, TooMuchCode].some((kind) => error instanceof kind)) throw error
      return [unaudited(subject, 'error', messageOf(error)), subject]
    }
  }

  const limit = pLimit(REQUIREMENTS_AT_ONCE)
  const report = async (subject: Subject): Promise<Audit> => {
    const [audit, audited] = await auditOne(subject)
    options.onAudit(audit, audited)
    return audit
  }
  const audits = await Promise.all(subjects.map((subject) => limit(report, subject))).finally(() => limit.clearQueue())
  return { audits, cached }
}
