import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Fault } from '../files/errors.js'
import { mockModel, type MockScript } from '../model/index.js'
import { auditOptions, CAP_REQUIREMENT, scriptedAsker, subjectWith } from '../testing/audit-project.js'
import { scratchFolder } from '../testing/scratch.js'
import { questionOf } from './ask.js'
import { auditSubject } from './audit.js'
import { idleMeter } from '../testing/stub-model.js'
import { auditAll, type BatchOptions } from './batch.js'
import { codebaseLine } from './codebase.js'
import { listingOf } from './blind/listing.js'
import { findingFrom, isOpen, withExecuted } from './findings.js'
import { failing } from './gate.js'
import { BLANK_REPLIES, mockScript, repliesSchema } from './mock.js'
import { hasLiveRecord, recordMark, saveRecord } from './records.js'

const subject = subjectWith('a.js', 'function f(list) {\n  return list.slice(0, 5)\n}')
const difference = { summary: 'Order is kept.', kind: 'sub-decision', severity: 'possible-bug', at: 'slice' }
const script = (a: object, b: object, rest = {}) =>
  mockScript(repliesSchema.parse({ A: { replies: ['code'], ...a }, B: { replies: ['words'], ...b }, ...rest }))

async function audit(replies: MockScript, of = subject, more = {}) {
  const prompts: ReturnType<typeof questionOf>[] = []
  const ask = scriptedAsker((request) => (prompts.push(questionOf(request)), replies(request)))
  const result = await auditSubject(of, auditOptions('.', ask, more))
  return { ...result, prompts, calls: (step: string) => prompts.filter((prompt) => prompt.step === step).length }
}

test.each([
  [[1, 2, 4, 5], 'B-ONLY-DRIFT'],
  [[3], 'BD-COHERENT'],
  [[1, 2, 4], 'INCONSISTENT-BLIND'],
])('when B runs %j drift, B alone gets two more runs, and the class is %s', async (runs, classification) => {
  const result = await audit(script({}, { differences: [{ ...difference, runs }] }))
  expect([result.classification, result.calls('A'), result.calls('B')]).toEqual([classification, 3, 5])
  expect(result.findings).toMatchObject([
    { direction: 'B', support: { B: { runs: runs.length, of: 5 } }, lines: { file: 'a.js', startLine: 2 } },
  ])
})

test('all blind runs are under way before any is answered', async () => {
  let release = () => {}
  const everyone = new Promise<void>((done) => (release = done))
  let started = 0
  const result = await audit(async (request) => {
    if (++started === 6) release()
    await everyone
    return script({}, {})(request)
  })
  expect(result.classification).toBe('BD-COHERENT')
})

test.each([
  [true, 'BD-COHERENT', null],
  [false, 'BIDIRECTIONAL-DRIFT', 'decomposition-gap'],
])('behaviour that siblings state, with their tags here: %s, is %s', async (tagged, classification, subcategory) => {
  const siblings = ['X-002', 'X-003'].map((id) => ({ id, text: 'Other.', tagged }))
  const differences = siblings.map(({ id }) => ({ ...difference, coveredBy: id }))
  const result = await audit(script({ differences }, { differences }), { ...subject, siblings })
  expect(result).toMatchObject({ classification, subcategory })
  expect(result.findings.map(({ coveredBy }) => coveredBy)).toEqual(['X-002', 'X-003', 'X-002', 'X-003'])
  expect(failing([result], ['possible-bug'])).toEqual([])
})

test('one behaviour that both directions found is one finding, and a possible bug points at the code', async () => {
  const result = await audit(
    script(
      { differences: [difference] },
      { differences: [{ ...difference, severity: 'latent-refactor-hazard' }] },
      { pairs: [{ a: 1, b: 1 }] },
    ),
  )
  expect(result).toMatchObject({
    action: 'reconcile-code',
    findings: [{ direction: 'both', severity: 'possible-bug' }],
  })
  expect(
    ['drift', 'pure-documentation', 'suspect', 'B-ONLY-DRIFT'].map(
      (condition) => failing([result], [condition]).length,
    ),
  ).toEqual([1, 1, 0, 0])
})

test.each([
  [['other-1', 'other-1', 'other-1'], 'A-ONLY-DRIFT'],
  [['same', 'other-1', 'other-2'], 'INCONSISTENT-BLIND'],
])('runs that do %j, with no difference listed, are %s and never coherent', async (main, classification) => {
  expect((await audit(script({ main }, {}))).classification).toBe(classification)
})

test('a difference that says "none" is none, and one listed for each run is one finding', async () => {
  const differences = [1, 2, 3].map((run) => ({ ...difference, runs: [run] }))
  const result = await audit(script({ differences: [{ ...difference, summary: 'None.' }] }, { differences }))
  expect(result).toMatchObject({ classification: 'B-ONLY-DRIFT', findings: [{ support: { B: { runs: 3, of: 3 } } }] })
})

test('every list and text that an endpoint is asked to enforce has a bound, but a long sentence is accepted', async () => {
  const differences = [{ ...difference, summary: 'long '.repeat(100) }]
  const schemas = new Map<string, unknown>()
  const replies = script({ differences }, { differences })
  const record: MockScript = (request) => (schemas.set(request.purpose, request.responseSchema), replies(request))
  expect((await audit(record, subject, { execute: true })).findings).toHaveLength(2)
  expect([...schemas.keys()]).toEqual(expect.arrayContaining(['compare-A', 'pair', 'adapt']))
  const open: unknown[] = []
  JSON.stringify([...schemas.values()], (key, part) => {
    const text = part?.type === 'string' && !part.enum && !part.maxLength && key !== 'propertyNames'
    if (text || (part?.type === 'array' && !part.maxItems)) open.push(part)
    return part
  })
  expect(open).toEqual([])
})

test('a B run that repeats the requirement makes the result suspect', async () => {
  expect((await audit(script({}, { replies: ['words', CAP_REQUIREMENT] }))).blind).toMatchObject({
    suspect: true,
    overlap: 1,
  })
  expect((await audit(script({}, {}))).blind?.suspect).toBe(false)
})

test('a large region reaches B whole, and one over the limit is refused before any call', async () => {
  const lines = Array.from({ length: 1500 }, (_, index) => `g(${index})`)
  const large = subjectWith('a.js', lines.join('\n'))
  expect((await audit(script({}, {}), large)).prompts.find(({ step }) => step === 'B')?.prompt).toContain(
    lines.join('\n'),
  )
  await expect(audit(() => expect.unreachable(), large, { maxCode: 5000 })).rejects.toThrow(
    /over the limit of 5000.*--max-code/,
  )
})

async function batch(root: string, replies: MockScript, more: Partial<BatchOptions> = {}, subjects = [subject]) {
  const meter = idleMeter()
  const { audits, cached } = await auditAll(subjects, {
    ...auditOptions(root, scriptedAsker(replies)),
    files: [],
    cacheKey: {},
    onAudit: () => {},
    ...more,
    modelFor: (one) => meter.metered(more.modelFor?.(one) ?? mockModel(replies)),
  })
  return { audits, bill: { ...meter.bill, cached } }
}

test('the cache holds each run apart, and misses when anything that was sent differs', async () => {
  const root = scratchFolder()
  const replies = script({ replies: ['one', 'two', 'three'] }, {})
  const calls = async (...args: [Partial<BatchOptions>?, (typeof subject)[]?]) =>
    (await batch(root, replies, ...args)).bill.calls
  expect(await calls()).toBe(8)
  const again = await batch(root, replies)
  expect([again.bill.calls, again.bill.cached]).toEqual([0, 8])
  expect(again.audits[0]?.blind?.A.runs.map(({ reply }) => reply)).toEqual(['one', 'two', 'three'])
  expect(await calls({ cacheKey: null })).toBe(8)
  expect(await calls({ cacheKey: { temperature: 1 } })).toBe(8)
  expect(await calls({ modelFor: () => ({ ...mockModel(replies), mock: false }) })).toBe(8)
  expect(await calls({ modelFor: () => ({ ...mockModel(replies), name: 'other' }) })).toBe(8)
  expect(await calls({ runs: 4 })).toBe(4)
  expect(await calls({}, [subjectWith('a.js', 'function f() {}')])).toBe(5)
  const cache = join(root, '.intentbench/audit/cache')
  for (const name of readdirSync(cache)) writeFileSync(join(cache, name), '{"version":')
  expect(await calls()).toBe(8)
})

test.each([
  ['a provider failure', () => Promise.reject(new Fault('provider', 'HTTP 500')), 'B', 4],
  ['an empty reply', () => '', 'B', 4],
  ['an echo of the prompt', ({ messages }) => messages[0].content, 'B', 4],
  ['code in place of a requirement', () => '```js\nconst other = 1\n```', 'B', 4],
  ['a comparison that is not JSON', () => 'BD-COHERENT', 'compare-B', 1],
])('%s is an error, and only what succeeded is cached', async (_, fail, step, repeated) => {
  const root = scratchFolder()
  const good = mockScript(BLANK_REPLIES)
  const failed = await batch(root, (request) => (questionOf(request).step === step ? fail(request) : good(request)))
  expect(failed.audits).toMatchObject([{ outcome: 'error', classification: null, action: null }])
  const mended = await batch(root, good)
  expect([mended.audits[0]?.classification, mended.bill.calls]).toEqual(['BD-COHERENT', repeated])
})

test.each(['```\nThe system shall cap the list.\n```', '```js\nf(list)\n```\nIt caps the list.'])(
  'a reconstruction may come with a fence: %j',
  async (reply) => {
    expect((await audit(script({}, { replies: [reply] }))).classification).toBe('BD-COHERENT')
  },
)

test('a spent quota stops the calls for the requirements that wait', async () => {
  let calls = 0
  const broke = () => (calls++, Promise.reject(new Fault('quota', 'No credit.')))
  const { audits } = await batch('.', broke, { cacheKey: null }, Array(12).fill(subject))
  expect(audits.map(({ reason }) => reason)).toEqual(Array(12).fill('No credit.'))
  expect(calls).toBeLessThanOrEqual(18)
})

test("a pair's live record is known as one, so that no mock replaces it", () => {
  const root = scratchFolder()
  expect(saveRecord(root, subject, recordMark(false))).toBe('.intentbench/audit/pairs/X-001.md')
  expect(hasLiveRecord(root, subject)).toBe(true)
})

test('across languages, A writes in the one that can be run', () => {
  expect(codebaseLine(['api.go', 'web.ts'], '')).toBe('a project written in TypeScript.')
})

test.each([
  ['detail', 'latent-refactor-hazard', 'BD-COHERENT', 0, ''],
  ['sub-decision', 'pure-documentation', 'BD-COHERENT', 1, ''],
  ['halo', 'pure-documentation', 'BD-COHERENT', 1, ''],
  ['sibling-conflict', 'possible-bug', 'BD-COHERENT', 1, ''],
  ['arbitrary-choice', 'latent-refactor-hazard', 'A-ONLY-DRIFT', 1, ''],
  ['halo', 'latent-refactor-hazard', 'BIDIRECTIONAL-DRIFT', 1, 'drift'],
  ['detail', 'possible-bug', 'BIDIRECTIONAL-DRIFT', 1, 'breach drift'],
  ['contradiction', 'pure-documentation', 'BIDIRECTIONAL-DRIFT', 1, 'breach drift'],
])('a %s that is a %s gives %s, with %i open, and meets "%s"', async (kind, severity, classification, open, met) => {
  const differences = [{ ...difference, kind, severity }]
  const result = await audit(script({ differences }, { differences }, { pairs: [{ a: 1, b: 1 }] }))
  const conditions = ['breach', 'drift'].filter((name) => failing([result], [name]).length > 0).join(' ')
  expect([result.classification, result.findings.filter(isOpen).length, conditions]).toEqual([
    classification,
    open,
    met,
  ])
})

test('a detail does not explain why the runs saw another main behaviour', async () => {
  const differences = [{ ...difference, kind: 'detail', severity: 'pure-documentation' }]
  const result = await audit(script({}, { differences, main: ['other-1', 'other-1', 'other-1'] }))
  expect(result.classification).toBe('B-ONLY-DRIFT')
})

test('a contradiction stays one when the other direction calls it a detail', async () => {
  const [a, b] = ['contradiction', 'detail'].map((kind) => ({
    differences: [{ ...difference, kind, severity: 'latent-refactor-hazard' }],
  }))
  expect(failing([await audit(script(a, b, { pairs: [{ a: 1, b: 1 }] }))], ['breach'])).toHaveLength(1)
})

test('an executed finding takes in the judged one of its kind on its lines, and no other', () => {
  const at = (line: number, more: object) =>
    findingFrom(
      { ...difference, firstLine: line, lastLine: line, coveredBy: 'none', proposal: '', ...more },
      { B: { runs: 3, of: 3 } },
      listingOf([{ file: 'a.js', startLine: 1, endLine: 2, code: 'a\nb' }]),
    )
  const executed = { ...at(1, { summary: 'f(0)' }), support: { A: { runs: 2, of: 3 } }, executed: true }
  expect(withExecuted([at(2, {}), at(1, { kind: 'halo' }), at(1, {})], [executed])).toMatchObject([
    { summary: 'f(0)', executed: true, direction: 'both', support: { A: { runs: 2 }, B: { runs: 3 } } },
    { lines: { startLine: 2 } },
    { kind: 'halo' },
  ])
})
