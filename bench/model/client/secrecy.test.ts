import { expect, test } from 'vitest'
import { errorAnswer, greeting, inTurn, stubbedModel } from '../../testing/stub-model.js'
import { connectModel } from '../index.js'

const apiKey = 'sk-test/0123456789'

test.each([apiKey, 'sk-1234', 'placeholder'])(
  'the key %s is sent, and is gone from an error that echoes it',
  async (key) => {
    const { chat, requests } = await stubbedModel(inTurn(errorAnswer(401, { message: `Bad: ${key}` })), {
      apiKey: `${key}\n`,
    })
    await expect(chat(greeting)).rejects.toThrow('Bad: [redacted] Check')
    expect(requests[0].headers.authorization).toBe(`Bearer ${key}`)
  },
)

test('no part of the key survives where a long error is cut', async () => {
  const { chat } = await stubbedModel(inTurn({ status: 403, body: `${'x'.repeat(490)}${apiKey}` }), { apiKey })
  await expect(chat(greeting)).rejects.toThrow(/x\[redacted\]/)
})

test('the key is gone from a reply, however the JSON escapes it', async () => {
  const content = String.raw`${apiKey} sk-test\/0123456789 \u0073k-test/0123456789`
  const { chat } = await stubbedModel(inTurn({ body: `{"choices":[{"message":{"content":"${content}"}}]}` }), {
    apiKey,
  })
  expect((await chat(greeting)).message.content).toBe('[redacted] [redacted] [redacted]')
})

test('a key that is a plain word does not change what the model wrote', async () => {
  const { chat } = await stubbedModel(inTurn('<input placeholder="Name">'), { apiKey: 'placeholder' })
  expect((await chat(greeting)).text).toBe('<input placeholder="Name">')
})

test('a redirect is not followed', async () => {
  const elsewhere = await stubbedModel({})
  const { chat } = await stubbedModel(inTurn({ status: 307, headers: { location: elsewhere.url } }), { apiKey })
  await expect(chat(greeting)).rejects.toThrow(`redirects (307) to ${elsewhere.url}`)
  expect(elsewhere.requests).toEqual([])
})

test('a proxy serves other hosts, and never loopback', async () => {
  const [proxy, local] = [await stubbedModel(inTurn('proxy')), await stubbedModel(inTurn('direct'))]
  const ask = async (baseUrl) =>
    (await connectModel({ mock: false, baseUrl, env: { HTTP_PROXY: new URL(proxy.url).host } }).chat(greeting)).text
  expect(await ask(local.url)).toBe('direct')
  expect(await ask('http://model.invalid/v1')).toBe('proxy')
  expect(proxy.requests.map(({ path }) => path)).toEqual(['http://model.invalid/v1/chat/completions'])
})
