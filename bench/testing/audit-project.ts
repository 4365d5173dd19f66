import { askerFor, type Asker } from '../audit/ask.js'
import type { AuditOptions } from '../audit/audit.js'
import { wholeFile } from '../audit/inventory/regions.js'
import type { Subject } from '../audit/subject.js'
import { mockModel, type MockScript } from '../model/index.js'

export const CAP_REQUIREMENT = 'When the backlog grows, the system shall cap unincorporated entries at five.'

/** The files of a small project with an overlay. */
export const CAP_PROJECT: Record<string, string> = {
  'docs/arrows/index.yaml': 'arrows:\n  inbox:\n    detail: inbox.md\n  login:\n    detail: login.md\n',
  'docs/arrows/inbox.md': '# Inbox\n\nWhat waits to be read.\n\n## EARS\n- docs/specs/inbox.md\n',
  'docs/arrows/login.md': '# Login\n\nSigning in.\n\n## EARS\n- docs/specs/login.md\n',
  'docs/specs/inbox.md': `- [x] **BOX-CAP-001**: ${CAP_REQUIREMENT} *(see \`zebraTrim\`)*\n- [x] **BOX-CAP-002**: The system shall date each item.\n`,
  'docs/specs/login.md':
    '- [x] **AUTH-001**: The system shall check the password.\n- [ ] **AUTH-002**: The system shall not log it.\n',
  'src/inbox.js': `// @spec BOX-CAP-001
export function capUnincorporatedEntries(backlog, quokka) {
  // Cap the entries, as BOX-CAP-001 asks.
  return backlog.filter((entry) => entry.unincorporated !== quokka).slice(0, 5)
}

// @spec AUTH-001
export function check(password) {
  return password === 'x'
}
`,
  'src/limit.js': '// @spec BOX-CAP-001\nexport const ENTRY_CAP = 5 + 0\n',
  'src/inbox.test.js': "// @spec BOX-CAP-001\nit('walrus', () => {})\n",
}

/** A requirement whose code is the whole of one file. */
export function subjectWith(file: string, source: string, more: Partial<Subject> = {}): Subject {
  const files = [{ file, source, regions: [wholeFile(source)] }]
  const text = CAP_REQUIREMENT
  return {
    id: 'X-001',
    segment: 'x',
    text,
    verbatim: text,
    spec: null,
    design: null,
    files,
    tests: [],
    siblings: [],
    ...more,
  }
}

export function scriptedAsker(script: MockScript): Asker {
  return askerFor(mockModel(script).chat)
}

export function auditOptions(root: string, ask: Asker, more: Partial<AuditOptions> = {}): AuditOptions {
  return {
    root,
    ask,
    runs: 3,
    description: '',
    words: [],
    modules: new Set(),
    maxCode: 120_000,
    sandbox: 'auto',
    execute: false,
    ...more,
  }
}
