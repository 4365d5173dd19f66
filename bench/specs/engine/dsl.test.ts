import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { buildChecklist } from './build.js'

const spec = {
  metadata: { product_id: 'shop' },
  sections: {
    'pay/out': {
      description: 'Mustard is yellow. Refunds\u00a0**MUST NOT** exceed the price.',
      tasks: ['Send the receipt', { id: 't2', description: 'Totals are rounded.' }],
      examples: ['The sample MUST be skipped.'],
    },
  },
  model: { components: [{ id: 'till', depends_on: ['bank'] }] },
  invariants: [{ id: 'i1', rule: 'unique(orders[*].id)', severity: 'warning' }],
  instructions: [{ id: 'ship', steps: ['Do not skip the tests'] }],
}

test.for([
  ['spec.json', JSON.stringify(spec, null, 2)],
  ['spec.YAML', stringify(spec)],
  ['spec', stringify(spec)],
])('reads %s', ([name, text]) => {
  const { items } = buildChecklist({ name, text })
  expect(items.map((item) => [item.ptr, item.priority, item.text])).toEqual([
    ['/sections/pay~1out/description', 'P0', 'Ensure that refunds will not exceed the price.'],
    ['/sections/pay~1out/tasks/0', 'P0', 'Send the receipt.'],
    ['/sections/pay~1out/tasks/1', 'P0', 'Ensure that totals are rounded.'],
    ['/model/components/0', 'P0', 'Implement component till: depends_on bank'],
    ['/invariants/0', 'P1', 'Check that unique(orders[*].id).'],
    ['/instructions/0/steps/0', 'P0', 'Do not skip the tests.'],
  ])
  expect(text.split('\n')[items[2].line - 1]).toContain('Totals are rounded.')
})

test('a skeleton gives no item, and prose saved as YAML is read as prose', () => {
  expect(buildChecklist({ name: 'a.json', text: '{"metadata": {"product_id": "x"}, "sections": {}}' }).items).toEqual(
    [],
  )
  expect(buildChecklist({ name: 'a.yml', text: 'THE ENGINE\n\nIt must refuse: always: now.' }).items).toHaveLength(1)
})

test.for([
  ['a.json', '{\n"sections": [}', /^a\.json.*invalid JSON/],
  ['a.json', '"text"', /^a\.json:1: a JSON spec is a map/],
  ['a.json', '{"tasks": ["a"],\n"tasks": ["b"]}', /^a\.json:2: \/tasks is given twice/],
  ['a.yaml', 'tasks: [a]\ntasks: [b]', /^a\.yaml:2: .*tasks is given twice/],
  ['a.yaml', '```yaml\ntasks: [a]\n```', /^a\.yaml:1: this is wrapped in a Markdown code fence/],
  ['a.yaml', 'sections:\n  - a: [', /^a\.yaml:2: invalid YAML/],
  ['a.yaml', 'a: &loop\n  b: *loop', /nests over 64 levels/],
  ['a.json', `${'['.repeat(5000)}${']'.repeat(5000)}`, /nests over 64 levels/],
] as const)('refuses bad input %#', ([name, text, message]) => {
  expect(() => buildChecklist({ name, text })).toThrow(message)
})
