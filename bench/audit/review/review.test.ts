import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { runAudit } from '../../testing/audit-command.js'
import { subjectWith } from '../../testing/audit-project.js'
import { sharedRun } from '../../testing/cli.js'
import { scratchFolder } from '../../testing/scratch.js'
import { startStub } from '../../testing/stub-server.js'
import { UNTAGGED_PROJECT } from '../../testing/untagged-project.js'
import { unaudited } from '../audit.js'
import { failing } from '../gate.js'
import type { Audit, Finding } from '../result.js'
import { entryFor, withAcceptance } from './accepted.js'
import { commentOf } from './comment.js'
import { sarifOf } from './sarif.js'

const SOURCE = 'function f(a) {\n  a.sort()\n  return a.slice(0, 6)\n}\n'

function audited(source: string, ...findings: (Partial<Finding> & { line: number })[]) {
  const subject = subjectWith('src/a b.js', source)
  const audit: Audit = {
    ...unaudited(subject, 'classified', null),
    classification: 'BIDIRECTIONAL-DRIFT',
    findings: findings.map(({ line, ...more }) => ({
      summary: 'It keeps six.',
      direction: 'B',
      kind: 'contradiction',
      severity: 'latent-refactor-hazard',
      lines: { file: 'src/a b.js', startLine: line, endLine: line },
      support: { B: { runs: 3, of: 3 } },
      coveredBy: null,
      proposal: '',
      executed: false,
      ...more,
    })),
  }
  return { audit, subject }
}

test.each([
  ['other words for it', false, audited(SOURCE, { line: 3, summary: 'Six stay.', kind: 'sub-decision' })],
  ['its line moved by another edit', false, audited(SOURCE.replace('  a.sort', '  log()\n  a.sort'), { line: 4 })],
  ['its line changed', true, audited(SOURCE.replace('6', '0'), { line: 3 })],
  ['a second finding elsewhere', true, audited(SOURCE, { line: 3 }, { line: 2 })],
  ['a second finding on its line', true, audited(SOURCE, { line: 3 }, { line: 3, summary: 'It copies.' })],
  ['a worse severity', true, audited(SOURCE, { line: 3, severity: 'possible-bug' })],
  ['drift with no finding in changed code', true, audited(SOURCE.replace('6', '0'))],
])('with one finding accepted, %s fails the gate: %s', (_, fails, { audit, subject }) => {
  const before = audited(SOURCE, { line: 3 })
  const entry = entryFor(before.audit, before.subject, undefined) ?? undefined
  expect(failing([withAcceptance(audit, subject, entry)], ['drift'])).toHaveLength(Number(fails))
})

test("a model's words stay text in SARIF and in Markdown", () => {
  const review = { audited: [audited(SOURCE, { line: 3, summary: '<b> {0} [a](1) | x' })], mock: true, unaudited: null }
  const location = { physicalLocation: { artifactLocation: { uri: 'app/src/a%20b.js' }, region: { startLine: 3 } } }
  const message = { text: expect.stringContaining('MOCK: X-001: <b> {{0}} \\[a\\](1)') }
  expect(sarifOf(review, 'app/')).toMatchObject({
    runs: [{ results: [{ level: 'warning', message, locations: [location] }] }],
  })
  expect(commentOf(review)).toContain('&lt;b&gt; {0} \\[a\\](1) \\| x')
})

test('a review that audited nothing of what was due does not read as clean', () => {
  const review = { audited: [], mock: false, unaudited: 'Nothing was audited.' }
  expect(sarifOf(review, '')).toMatchObject({ runs: [{ invocations: [{ executionSuccessful: false }] }] })
  expect(commentOf(review)).toContain('incomplete')
})

/** An untagged requirement is audited, then confirmed, accepted and audited again. */
const reviews = sharedRun(async () => {
  const root = scratchFolder(UNTAGGED_PROJECT)
  const difference = {
    summary: 'It counts units.',
    kind: 'contradiction',
    severity: 'possible-bug',
    firstLine: 2,
    lastLine: 2,
  }
  const judged = JSON.stringify({
    chosen: [1],
    runs: [{ summary: '', main: 'same' }],
    common: '',
    differences: [{ ...difference, coveredBy: 'none', proposal: '', runs: [1] }],
    pairs: [{ a: 1, b: 1 }],
  })
  const stub = await startStub({ reply: ({ messages }) => (messages.length === 1 ? 'It shall work.' : judged) })
  onTestFinished(() => stub.close())
  const [sarif, summary] = [join(root, 'a.sarif'), join(root, 'a.md')]
  const audit = async (...args: string[]) => {
    const usual = ['login/1.2', '--runs', '1', '--no-execute', '--sarif', sarif, '--summary', summary]
    const { exitCode } = await runAudit(root, [...usual, ...args], stub.env)
    return { exitCode, sarif: JSON.parse(readFileSync(sarif, 'utf8')), summary: readFileSync(summary, 'utf8') }
  }
  const unconfirmed = await audit('--suggest', '--fail-on', 'drift')
  const confirmed = await runAudit(root, ['login/1.2', '--confirm', '1,t1'])
  return { unconfirmed, confirmed, accepting: await audit('--accept'), accepted: await audit('--fail-on', 'any') }
})

test('a finding in code that the model chose fails the gate, and is marked as unconfirmed', async () => {
  const at = { physicalLocation: { artifactLocation: { uri: 'src/rules.js' }, region: { startLine: 2 } } }
  expect((await reviews()).unconfirmed).toMatchObject({
    exitCode: 1,
    sarif: { runs: [{ results: [{ locations: [at], properties: { unconfirmed: true } }] }] },
    summary: expect.stringMatching(/1 new finding[^]*Unconfirmed/),
  })
})

test('--confirm names the code that it saved', async () => {
  expect((await reviews()).confirmed.stdout).toContain('src/rules.js#rejectsPassword')
})

test('after --accept, the finding passes the gate', async () => {
  expect(await reviews()).toMatchObject({
    accepting: { exitCode: 0 },
    accepted: { exitCode: 0, summary: expect.stringMatching(/0 new findings[^]*1 finding accepted/) },
  })
})

test("--sarif does not replace the user's file", async () => {
  const root = scratchFolder(UNTAGGED_PROJECT)
  await expect(runAudit(root, ['login/1.2', '--sarif', join(root, 'src/rules.js')])).rejects.toThrow('did not write')
})
