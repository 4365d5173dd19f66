import { expect, test } from 'vitest'
import { z } from 'zod'
import { greeting, inTurn, stubbedModel } from '../testing/stub-model.js'
import { askJson, InvalidOutput, mockModel } from './index.js'

const verdict = z.object({ ok: z.boolean(), note: z.string().optional() })
const ask = (reply, schema = verdict) => askJson(mockModel(() => reply).chat, greeting, schema)

test.each([
  '{"ok": true}',
  '```json\r\n{"ok": true}\r\n```',
  'Here it is {as asked}:\n```\n{"ok": true}\n```\nSee [1].',
  '<think>Perhaps {"ok": false}</think>{"ok": true}',
  'Perhaps {"ok": false\n</think>\n{"ok": true}',
  'First {"ok": false}, but no: {"ok": true}',
  '{"ok": true, "note": null}',
])('reads %j', async (reply) => {
  expect(await ask(reply)).toEqual({ ok: true })
})

test('fences, tags and brackets within a string are text', async () => {
  const note = '```json\n</think>\n} ] " \\'
  expect(await ask(`Sure:\n${JSON.stringify({ ok: true, note })}`)).toEqual({ ok: true, note })
})

test.each(['<think>{"ok": true}', '{"ok": false, "parts": [{"ok": true}, {"ok"', '{"ok": null}', '', '{"'.repeat(1e5)])(
  'takes no answer from an unfinished or invalid reply (%#)',
  async (reply) => {
    await expect(ask(reply)).rejects.toThrow(InvalidOutput)
  },
)

test('null stays where the schema allows it, and a default fills in where it does not', async () => {
  const schema = z.object({ kept: z.string().nullable(), rows: z.array(z.object({ n: z.number().default(1) })) })
  expect(await ask('{"kept": null, "rows": [{"n": null}]}', schema)).toEqual({ kept: null, rows: [{ n: 1 }] })
})

test('tells the model what was wrong, once', async () => {
  const { chat, requests } = await stubbedModel(inTurn('{"ok": "yes"}', '{"ok": true}', 'no'))
  expect(await askJson(chat, greeting, verdict)).toEqual({ ok: true })
  expect(requests[1].body.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user'])
  expect(requests[1].body.messages[3].content).toMatch(/at ok \(.*expected boolean/)
  await expect(askJson(chat, { ...greeting, purpose: 'verdict' }, verdict)).rejects.toThrow(
    'The model gave no valid verdict: it holds no valid JSON.',
  )
  expect(requests).toHaveLength(4)
})

async function bodyFor(schema, reply) {
  const { chat, requests } = await stubbedModel(inTurn(reply))
  await askJson(chat, { messages: [{ role: 'system', content: 'Be brief.' }, ...greeting.messages] }, schema)
  return requests[0].body
}

test('the schema goes in the prompt, and closed and all required to the endpoint', async () => {
  const { messages, response_format } = await bodyFor(
    verdict.extend({ note: z.string().max(9).optional() }),
    '{"ok":true}',
  )
  expect(messages[0].content).toMatch(/^Be brief\.\n\n.*JSON[^]*"maxLength":9/)
  expect(response_format.json_schema).toEqual({
    name: 'reply',
    strict: true,
    schema: {
      type: 'object',
      properties: { ok: { type: 'boolean' }, note: { anyOf: [{ type: 'string', maxLength: 9 }, { type: 'null' }] } },
      required: ['ok', 'note'],
      additionalProperties: false,
    },
  })
})

test('what strict mode cannot say is not sent as strict', async () => {
  const map = await bodyFor(z.object({ counts: z.record(z.string(), z.number()) }), '{"counts": {"a": 1}}')
  expect(map.response_format.json_schema.strict).toBe(false)
  expect(await bodyFor(z.array(z.number()), '[1]')).not.toHaveProperty('response_format')
})
