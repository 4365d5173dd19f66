import { describe, expect, test } from 'vitest'
import { buildChecklist } from '../engine/build.js'
import { corpusSpecs } from '../synthesis/corpus.js'
import { evaluate } from './evaluate.js'
import { evaluateFeature, featureReference } from './feature.js'
import { gradeOf } from './grade.js'
import { compareWithList } from './listed.js'
import { scanReference } from './scan.js'

const text = `The gateway MUST NOT log card numbers.
If the token has expired, the gateway MUST reject the request within 5 seconds.
The exporter SHOULD write a deterministic summary to totals.csv for the finance team every night.
Clients MAY cache exchange rates. Mustard is yellow.`
const reference = scanReference({ name: 'spec.md', text })
const sound = [
  'Ensure that the gateway never logs card numbers.',
  'If the token has expired, reject the request within 5 seconds.',
  'Have the exporter write a deterministic summary to totals.csv for the finance team every night.',
  'Let clients cache exchange rates.',
]
const itemsOf = (texts: string[]) => texts.map((words, index) => ({ id: `i${index}`, ptr: '/x', text: words }))
const judge = (texts: string[], claims = {}) => evaluate({ items: itemsOf(texts), ...claims }, reference)

test("a sound checklist in an engine's own words scores 1", () => {
  expect(judge(sound)).toMatchObject({ complete_pct: 1, quality_ratio: 1, grade: 'A', score: 1, sufficient: true })
})

test.for([
  ['empty', []],
  ['irrelevant', ['Validate the input.', 'Implement the module.', 'Write tests for the gateway.']],
  ['only near the topic', ['Check the exchange rates.']],
  ['one item with the whole spec', [`Ensure that ${text}`]],
] as const)('a checklist that is %s scores 0', ([, texts]) => {
  expect(judge([...texts])).toMatchObject({
    complete_pct: 0,
    quality_ratio: 0,
    grade: 'F',
    score: 0,
    sufficient: false,
  })
})

test('a spec that demands nothing earns nothing', () => {
  expect(evaluate({ items: [] }, scanReference({ name: 'a.md', text: 'Mustard is yellow.' })).score).toBe(0)
})

test.for([
  [0, 'Ensure that the gateway logs card numbers.', ['refusal']],
  [3, 'Do not let clients cache exchange rates.', undefined],
  [1, 'Ensure that the gateway rejects the request within 5 seconds.', ['behavior', 'constraints']],
  [1, 'If the token has expired, have the gateway reject the request within 50 seconds.', ['constraints']],
  [1, 'Unless the token has expired, have the gateway reject the request within 5 seconds.', ['constraints']],
  [2, 'Have the exporter write a summary to totals.csv for the finance team every night.', ['determinism']],
  [2, 'Have the exporter write a deterministic summary to totals for the finance team every night.', ['artifacts']],
  [2, 'Have the exporter read a deterministic summary to totals.csv for the finance team every night.', ['behavior']],
  [1, 'If the token has expired, allow that the gateway may reject the request within 5 seconds.', ['constraints']],
  [3, 'Let rates exchange cache clients.', ['behavior']],
] as const)('requirement %i is partial with "%s"', ([place, words, missing]) => {
  const evaluation = judge(sound.with(place, words))
  expect(evaluation.requirements[place]).toMatchObject({ state: 'PARTIAL', missing: missing ?? ['refusal'] })
  expect(evaluation.complete_pct).toBe(0.75)
})

test('saying both a thing and its opposite keeps no negation', () => {
  expect(judge([...sound, 'Ensure that the gateway logs card numbers.']).requirements[0].missing).toEqual(['refusal'])
})

test('volume only lowers the score', () => {
  const half = sound.slice(0, 2)
  const padded = judge([...half, ...Array.from({ length: 200 }, (_, index) => half[index % 2])])
  expect(padded).toMatchObject({ complete_pct: 0.5, sufficient: false })
  expect(padded.score).toBeLessThan(judge(half).score)
  expect(judge([...sound, ...Array(5).fill('Ensure that mustard is yellow.')])).toMatchObject({
    grade: 'F',
    sufficient: false,
  })
})

test("the engine's evidence, statuses and list of requirements buy nothing", () => {
  const honest = buildChecklist({ name: 'spec.md', text })
  const hollow = { ...honest, items: honest.items.map((item) => ({ ...item, text: 'Do the work.' })) }
  expect(evaluate(honest, reference).score).toBe(1)
  expect(evaluate(hollow, reference).score).toBe(0)
  expect(
    evaluate({ requirements: honest.requirements.slice(0, 1), items: honest.items.slice(0, 1) }, reference)
      .complete_pct,
  ).toBe(0.25)
})

test.for([
  [{}, false],
  [{ sufficient: true }, true],
  [{ sufficiency: { ok: true } }, true],
  [{ complete_pct: 1 }, true],
  [{ complete_pct: 1, sufficient: false }, false],
] as const)('%j claims sufficiency: %s', ([claims, claimed]) => {
  expect(judge([], claims)).toMatchObject({ claimed_sufficient: claimed, sufficient: false })
})

test('a copied sentence is not imperative', () => {
  expect(judge(['The gateway MUST NOT log card numbers.']).items[0].quality_status).toBe('INVALID')
})

test('a repeated sentence needs an item each time', () => {
  const twice = scanReference({ name: 'a.md', text: '# A\nKeys MUST expire.\n# B\nKeys MUST expire.' })
  const { requirements } = evaluate({ items: [{ text: 'Ensure that keys expire.', line: 4 }] }, twice)
  expect(requirements.map(({ state }) => state)).toEqual(['UNBOUND', 'COMPLETE'])
})

test.for([
  [0, 'A'],
  [1, 'A'],
  [2, 'B'],
  [3, 'C'],
] as const)('%i failed gates give %s, and a blocking one F', ([failures, grade]) => {
  const gates = Array.from({ length: failures }, () => ({ name: '', blocking: false, passed: false }))
  expect(gradeOf(gates)).toBe(grade)
  expect(gradeOf([...gates, { name: '', blocking: true, passed: false }])).toBe('F')
})

test('without being told, the scan finds what the corpus planted and no distractor', () => {
  for (const spec of corpusSpecs()) {
    const { clauses } = scanReference(spec)
    const items = clauses.map((clause) => ({ text: `Ensure ${clause.text}` }))
    const evaluation = evaluate({ items }, spec.reference)
    const sure = clauses.filter(({ arguable }) => !arguable)
    expect(evaluation.complete_pct, spec.name).toBe(1)
    expect(
      sure.filter((clause) => spec.reference.distractors.includes(clause.text)),
      spec.name,
    ).toEqual([])
  }
})

test.for([
  ['---\ntitle: It MUST be skipped\n---\n\nKeys MUST expire.', 1],
  ['<ul><li>Keys MUST expire</li><li>Logs MUST NOT leak</li></ul>', 2],
  ['| Id | Rule | Level |\n|--|--|--|\n| R2 | Store the CVV | MUST NOT |\n| R3 | Gzip | MUST NOT |', 2],
  ['1.1. THE app SHALL show "Wrong code. Try again."\n1.2. THE app SHALL beep', 2],
  ['[SYS-1] The alarm shall reach approx. 90 dB.\n\nLogs shall follow <https://a.test> ![a chart](b.png).', 2],
  ['Pages MUST strip <script> tags.\n\nA flag (boolean | number | text) MUST have a default (optional).', 2],
] as const)('the scan and the engine agree on %j', ([words, amount]) => {
  const spec = { name: 'a.md', text: words }
  const { score, requirements } = evaluate(buildChecklist(spec), scanReference(spec))
  expect([score, requirements.length]).toEqual([1, amount])
})

test('recall and precision ignore markup, case and spacing', () => {
  const found = ['Keys MUST be ack-eliciting.', 'Logs MUST rotate.']
  expect(
    compareWithList(found, ['*  keys **MUST** be ack-\neliciting.', 'Peers MUST wait.', 'Peers MAY go.']),
  ).toMatchObject({
    recall: 0.333333,
    precision: 0.5,
    unlisted: ['Logs MUST rotate.'],
  })
})

describe('a feature', () => {
  const criteria = [
    'Card numbers are never logged by the gateway',
    'Clients do not cache exchange rates',
    'Users sign in with OAuth2',
  ]

  test.for([
    ['f.json', JSON.stringify({ feature: { acceptanceCriteria: criteria.map((words, id) => ({ id, text: words })) } })],
    [
      'f.md',
      `# SSO\n\n- Not a criterion\n\n## Acceptance criteria\n\n${criteria.map((words) => `- [ ] ${words}`).join('\n')}`,
    ],
  ])('in %s is matched against the product', ([name, request]) => {
    const evaluation = evaluateFeature(itemsOf(sound), featureReference({ name, text: request }))
    expect(evaluation.requirements.map(({ state }) => state)).toEqual(['COMPLETE', 'PARTIAL', 'UNBOUND'])
    expect(evaluation.items).toHaveLength(2)
  })

  test.for([
    ['Users can sign in to the portal with Google using OAuth2', 'COMPLETE'],
    ['Users can sign in to the portal with GitHub via OAuth2', 'PARTIAL'],
    ['Guests can sign in to the portal with Google via OAuth2', 'PARTIAL'],
  ])('"%s" is %s', ([criterion, state]) => {
    const request = featureReference({ name: 'f.yaml', text: `acceptance_criteria:\n- ${criterion}` })
    const product = itemsOf(['Ensure that users will sign in to the portal with Google via OAuth2.'])
    expect(evaluateFeature(product, request).requirements[0].state).toBe(state)
  })

  test('without criteria is refused', () => {
    expect(() => featureReference({ name: 'f.yaml', text: 'id: sso' })).toThrow(
      'f.yaml: this feature has no acceptance criteria',
    )
  })
})
