import { join } from 'node:path'
import { heading, PAGE_SIGNATURE, pageOf, paragraph, table, terms, type Block } from '../../document/index.js'
import { requireOwn } from '../../files/index.js'
import { count, mapStrings, secretRedactor } from '../../text/index.js'
import { openFindingsOf } from '../findings.js'
import type { Audit } from '../result.js'
import { saveFile, STATE } from '../store.js'
import { auditTerms } from './terms.js'
import { describeBreaches, describeCounts, rankOf } from './summary.js'
import { classLabel, describePlace } from './words.js'

/** The page of one `audit` command: each requirement's class, the findings, and the records. */
export class AuditPage {
  readonly #root: string
  readonly #mock: boolean
  readonly #file: string
  readonly #records = new Map<string, Block[]>()

  /** Refuses a file of the user's now, before any model call. A mock's page never replaces a real model's. */
  constructor(root: string, mock: boolean) {
    this.#root = root
    this.#mock = mock
    this.#file = `${STATE}/${mock ? 'mock-report' : 'report'}.html`
    requireOwn(join(root, this.#file), PAGE_SIGNATURE, null)
  }

  add({ id }: Audit, record: Block[]): void {
    // The fold's title stands in for the record's own.
    this.#records.set(id, record.slice(1))
  }

  /** Returns the page's path in the project. */
  save(audits: readonly Audit[]): string {
    const blocks = mapStrings(this.#blocks(audits.toSorted((a, b) => rankOf(a) - rankOf(b))), secretRedactor())
    saveFile(
      this.#root,
      this.#file,
      pageOf(blocks, this.#mock ? ['MOCK: these classes say nothing about the code'] : []),
    )
    return this.#file
  }

  #blocks(audits: readonly Audit[]): Block[] {
    const findings = openFindingsOf(audits).map(({ id, severity, lines, summary }) => [
      id,
      severity,
      describePlace(lines),
      summary,
    ])
    const records = audits.flatMap((audit): Block[] => {
      const blocks = this.#records.get(audit.id)
      return blocks
        ? [{ kind: 'fold', title: `${audit.id}: ${classLabel(audit)}`, open: audits.length === 1, blocks }]
        : []
    })
    return [
      heading(`Audit of ${count(audits.length, 'requirement')}`, 1),
      paragraph(describeBreaches(audits)),
      paragraph(describeCounts(audits)),
      ...(findings.length > 0
        ? [heading('Open findings, worst first'), table(['Requirement', 'Severity', 'Place', 'Finding'], findings)]
        : []),
      heading('Requirements, worst first'),
      table(
        ['Requirement', 'Class', 'What to do'],
        audits.map((audit) => [audit.id, classLabel(audit), audit.action ?? audit.reason ?? '']),
      ),
      terms(auditTerms(audits.map(({ classification }) => classification))),
      ...(records.length > 0 ? [heading('Records'), ...records] : []),
    ]
  }
}
