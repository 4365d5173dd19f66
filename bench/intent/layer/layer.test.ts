import { describe, expect, test } from 'vitest'
import { Fault } from '../../files/errors.js'
import { FIX, sumBench, testRig } from '../../testing/intent-bench.js'
import { intentLayer, mapAndAnswer } from '../index.js'
import { renderRepoMap, renderTree } from '../../project/repo-map.js'
import { NO_ANSWER } from './simulated-user.js'
import { indexSymbols } from '../../project/symbols.js'

const reading = (text) => ({ reading: text, observableDifference: 'differs' })
const clear = {
  goal: 'g',
  observedProblem: 'p',
  keep: [],
  deny: [],
  desiredOutcome: 'o',
  unknowns: [],
  interpretations: [reading('sum subtracts'), reading('rounding')],
  divergent: false,
  question: null,
  refinedDirective: 'Fix sum.',
}
const question = { text: 'Which totals?', options: [{ id: 'a', label: 'All' }], recommended: 'a' }
const divergent = { ...clear, divergent: true, question }
const recompiled = { refinedDirective: 'Make sum add.' }

/** `replies` answer the layer, the user and the judge, by purpose and in order. The agent always fixes the bug. */
async function run(replies, { arm = { layer: intentLayer }, task = {}, ...options } = {}) {
  const asked = { intent: [], user: [], judge: [], agent: [] }
  const script = (request) => {
    const reply = replies[request.purpose]?.[asked[request.purpose].length]
    asked[request.purpose].push(request)
    if (reply instanceof Error) throw reply
    if (request.purpose !== 'agent') return JSON.stringify(reply ?? 'nonsense')
    return {
      toolCalls: [
        { name: 'run_command', arguments: { command: FIX } },
        { name: 'done', arguments: {} },
      ],
    }
  }
  const rig = await testRig(
    { tasks: sumBench(task), arms: { B: arm }, judge: 'judge' in replies, ...options },
    { script },
  )
  const record = await rig.run('sum', 'B')
  return { ...record, asked, told: asked.agent[0]?.messages[1].content, file: (name) => rig.attachment(record, name) }
}

describe('the intent layer', () => {
  test('sees the tree and the map, and states its assumption when it does not ask', async () => {
    const { asked, told, metrics } = await run({ intent: [clear] })
    expect(asked.intent[0].messages[1].content).toMatch(/the totals are off[^]*README.md[^]*src\/sum.js:1 +exports.sum/)
    expect(JSON.stringify(asked)).not.toContain('SECRET')
    expect(told).toBe('Fix sum.\n\nAssuming this reading: sum subtracts')
    expect(metrics).toMatchObject({ questionAsked: 0, turns: 1, tokens: metrics.agentTokens + metrics.intentTokens })
    expect(metrics.intentTokens).toBeGreaterThan(0)
  })

  test('asks for short lists and notes, and accepts long ones', async () => {
    const { asked, status } = await run({
      intent: [{ ...clear, goal: 'long '.repeat(99), keep: 'abcdefgh'.split('') }],
    })
    const { goal, keep, interpretations, refinedDirective } = asked.intent[0].responseSchema.schema.properties
    expect([goal.maxLength, refinedDirective.maxLength]).toEqual([300, undefined])
    expect([keep.maxItems, interpretations.minItems, interpretations.maxItems, status]).toEqual([5, 2, 5, 'passed'])
  })

  test('asks one question and compiles again with the answer', async () => {
    const { asked, told, detail, file } = await run({ intent: [divergent, recompiled] })
    expect(asked.intent[1].messages[1].content).toContain('SECRET-ANSWER')
    expect(told).toBe('Make sum add.')
    expect(detail).toMatchObject({
      question: 'Which totals?\na) All (recommended)',
      answer: 'SECRET-ANSWER: it should add.',
      directive: told,
    })
    const steps = JSON.parse(file('trajectory.json')).steps.map(({ extra, source }) => `${extra.phase}:${source}`)
    expect(steps.join(' ')).toBe(
      'layer:user layer:system layer:user layer:agent layer:agent layer:user layer:system layer:user layer:agent agent:system agent:user agent:agent',
    )
  })

  test.each([
    [true, [divergent, recompiled], { questionAsked: 1, unnecessaryQuestion: 0, missedQuestion: 0 }],
    [true, [clear], { questionAsked: 0, unnecessaryQuestion: 0, missedQuestion: 1 }],
    [false, [divergent, recompiled], { questionAsked: 1, unnecessaryQuestion: 1, missedQuestion: 0 }],
    [undefined, [clear], { questionAsked: 0, unnecessaryQuestion: 0, missedQuestion: 0 }],
  ])('counts questions against question_necessary: %s', async (question_necessary, intent, metrics) => {
    expect((await run({ intent }, { task: { oracle: { question_necessary } } })).metrics).toMatchObject(metrics)
  })

  test.each([
    ['one interpretation', { ...clear, interpretations: [reading('only')] }],
    ['divergence with no question', { ...clear, divergent: true }],
  ])('retries once after %s, and then fails the trial', async (_, invalid) => {
    expect((await run({ intent: [invalid, clear] })).status).toBe('passed')
    const { status, asked, metrics, reason } = await run({ intent: [invalid, invalid, clear] })
    expect([status, asked.intent.length, metrics.turns, metrics.checksPass]).toEqual(['failed', 2, 0, 0])
    expect(reason).toContain('no valid intent')
    expect(metrics.intentTokens).toBeGreaterThan(0)
  })

  test("stands before a command, whose unknown tokens leave the arm's total unknown", async () => {
    const { file, metrics } = await run(
      { intent: [clear] },
      { arm: { layer: intentLayer, command: 'cat > src/told.txt' } },
    )
    expect(file('diff.patch')).toContain('+Fix sum.')
    expect(metrics).toMatchObject({
      agentTokens: null,
      tokens: null,
      questionAsked: 0,
      intentTokens: expect.any(Number),
    })
  })
})

test('the control gets the request, the answer and the map, and calls no model for them', async () => {
  const { told, asked, metrics } = await run({}, { arm: { layer: mapAndAnswer } })
  expect(told).toMatch(/^the totals are off\n\nTo be clear: SECRET-ANSWER[^]*src\/sum.js:1/)
  expect(asked.intent).toEqual([])
  expect(metrics).toMatchObject({ intentTokens: 0, questionAsked: null, missedQuestion: null })
})

test("a user's own layer is metered, and one that returns nothing fails", async () => {
  const layer = async ({ request, chat }) => (await chat({ messages: [{ role: 'user', content: request }] })).text
  const own = await run({ intent: ['add'] }, { arm: { layer } })
  expect([own.told, own.settings.layer, own.metrics.intentTokens > 0]).toEqual(['"add"', 'own', true])
  expect(await run({}, { arm: { layer: () => undefined } })).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('no directive'),
  })
})

describe('a user played by a model', () => {
  const intent = [divergent, recompiled]
  const ask = (...user) => run({ intent, user }, { userModel: 'person' })

  test("answers in its own words, at no cost to the arm's tokens", async () => {
    const { detail, asked, metrics, bill } = await ask({ relevant: true, answer: 'All of them.' })
    expect([detail.answer, asked.user[0].model]).toEqual(['All of them.', 'person'])
    expect(JSON.stringify([asked.intent, asked.agent])).not.toContain('SECRET')
    expect(metrics.tokens).toBe(metrics.agentTokens + metrics.intentTokens)
    expect(bill.tokens).toBeGreaterThan(metrics.tokens)
  })

  test('gives nothing for an irrelevant question', async () => {
    expect((await ask({ relevant: false, answer: 'But it should add.' })).detail.answer).toBe(NO_ANSWER)
  })

  test("that fails is not the arm's miss", async () => {
    expect((await ask()).status).toBe('errored')
  })
})

describe('the judge', () => {
  const verdicts = { line1: { reason: 'It adds.', met: true }, line2: { reason: 'No.', met: false } }

  test('scores each line, sees the same whatever the arm, and does not decide the trial', async () => {
    const layered = await run({ intent: [divergent, recompiled], judge: [verdicts] })
    const plain = await run({ judge: [verdicts] }, { arm: { model: 'another' } })
    expect(layered.asked.judge).toEqual(plain.asked.judge)
    expect(layered).toMatchObject({ status: 'passed', metrics: { intentAccuracy: 0.5 } })
    expect(layered.detail.judge.lines[1]).toEqual({ line: 'Nothing else changes.', met: false, reason: 'No.' })
  })

  test.each([
    ['skips a line', [{ line1: verdicts.line1 }]],
    ['cannot be reached', [new Fault('provider', 'down')]],
  ])('that %s leaves only its metric unavailable', async (_, judge) => {
    expect(await run({ judge }, { arm: {} })).toMatchObject({
      status: 'passed',
      metrics: { intentAccuracy: null, checksPass: 1 },
      detail: { judge: { unavailable: expect.any(String) } },
    })
  })

  test('that is out of quota stops the run', async () => {
    expect(await run({ judge: [new Fault('quota', 'spent')] }, { arm: {} })).toMatchObject({
      status: 'errored',
      fault: 'quota',
    })
  })
})

describe('the map', () => {
  const files = {
    'a.js': `function shared() {}\nfunction exportImage() {}\n${Array.from({ length: 20 }, (_, n) => `function idle${n}() {}`).join('\n')}`,
    'b.js': 'shared(); shared()',
    'c.js': 'shared()',
    'a.test.js': 'function inTest() {}',
  }
  const symbolsFor = async (request) =>
    renderRepoMap([], await indexSymbols(Object.keys(files), (path) => files[path]), request).match(/function \w+/g)

  test('ranks by references and by the request, and shows 15 symbols', async () => {
    expect((await symbolsFor('fix it'))[0]).toBe('function shared')
    const symbols = await symbolsFor('exporting is broken')
    expect(symbols.slice(0, 2)).toEqual(['function exportImage', 'function shared'])
    expect(symbols).toHaveLength(15)
    expect(symbols).not.toContain('function inTest')
  })

  test('folds a large tree into its folders', () => {
    const paths = ['README.md', ...Array.from({ length: 400 }, (_, n) => `src/part${n % 2}/file${n}.js`)]
    expect(renderTree(paths)).toBe('README.md\nsrc/part0/ (200 files)\nsrc/part1/ (200 files)')
  })
})
