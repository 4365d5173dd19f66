import { expect, test } from 'vitest'
import { subjectWith } from '../testing/audit-project.js'
import { unaudited } from './audit.js'
import { failing } from './gate.js'
import type { Audit, Finding } from './result.js'

const AT = { file: 'a.js', startLine: 2, endLine: 2 }

test.each<[Audit['classification'], Partial<Finding> | null, string]>([
  ['INCONSISTENT-BLIND', { kind: 'contradiction' }, 'breach drift'],
  ['INCONSISTENT-BLIND', { kind: 'unimplemented' }, 'breach drift'],
  ['INCONSISTENT-BLIND', { kind: 'contradiction', support: { B: { runs: 1, of: 3 } } }, ''],
  ['INCONSISTENT-BLIND', { kind: 'sub-decision' }, ''],
  ['A-ONLY-DRIFT', { kind: 'contradiction' }, 'breach'],
  ['BIDIRECTIONAL-DRIFT', { kind: 'halo' }, 'drift'],
  ['BIDIRECTIONAL-DRIFT', { kind: 'halo', severity: 'possible-bug' }, 'breach drift'],
  ['BIDIRECTIONAL-DRIFT', null, 'breach drift'],
  ['B-ONLY-DRIFT', { kind: 'detail', severity: 'pure-documentation' }, 'breach drift'],
])('%s with the finding %j meets "%s"', (classification, more, met) => {
  const finding: Finding = {
    summary: 'It keeps six.',
    direction: 'B',
    kind: 'halo',
    severity: 'latent-refactor-hazard',
    lines: AT,
    support: { B: { runs: 3, of: 3 } },
    coveredBy: null,
    proposal: '',
    executed: false,
    ...more,
  }
  const findings = more ? [finding] : []
  const audit = { ...unaudited(subjectWith('a.js', 'f()'), 'classified', null), classification, findings }
  expect(['breach', 'drift'].filter((name) => failing([audit], [name]).length > 0).join(' ')).toBe(met)
})
