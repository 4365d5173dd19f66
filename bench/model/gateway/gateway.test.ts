import { expect, onTestFinished, test } from 'vitest'
import { Fault } from '../../files/errors.js'
import { startProvider, STUB_BILL, STUB_KEY } from '../../testing/stub-provider.js'
import { openGateway } from './open.js'

const schema = { type: 'object' }
const tool = { name: 'shell', description: 'Runs it' }

/** One conversation in each format: instructions, a request, a tool and its result. */
const FORMATS = {
  'chat-completions': (stream) => [
    '/v1/chat/completions',
    {
      model: 'm',
      stream,
      stream_options: { include_usage: true },
      tools: [{ type: 'function', function: { ...tool, parameters: schema } }],
      messages: [
        { role: 'developer', content: 'Rules' },
        { role: 'user', content: [{ type: 'text', text: 'Fix' }] },
        { role: 'tool', tool_call_id: 'c', content: '"out"' },
      ],
    },
  ],
  responses: (stream) => [
    '/v1/responses',
    {
      model: 'm',
      stream,
      instructions: 'Rules',
      tools: [{ type: 'function', ...tool, parameters: schema }],
      input: [
        { role: 'user', content: [{ type: 'input_text', text: 'Fix' }] },
        { type: 'function_call_output', call_id: 'c', output: '"out"' },
      ],
    },
  ],
  'anthropic-messages': (stream) => [
    '/v1/messages?beta=true',
    {
      model: 'm',
      stream,
      system: [{ type: 'text', text: 'Rules' }],
      tools: [{ ...tool, input_schema: schema }],
      messages: [
        { role: 'user', content: 'Fix' },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: '"out"' }] },
      ],
    },
  ],
  gemini: (stream) => [
    `/v1/models/m:${stream ? 'streamGenerateContent?alt=sse' : 'generateContent'}`,
    {
      systemInstruction: { parts: [{ text: 'Rules' }] },
      tools: [{ functionDeclarations: [{ ...tool, parametersJsonSchema: schema }] }],
      contents: [
        { role: 'user', parts: [{ text: 'Fix' }] },
        { role: 'user', parts: [{ functionResponse: { id: 'c', name: 'shell', response: 'out' } }] },
      ],
    },
  ],
}
const NAMES = Object.keys(FORMATS)

async function rig(
  script,
  { keys = [STUB_KEY], basePath = '/v1', admit = () => undefined, canCount = () => true, ...options } = {},
) {
  const provider = await startProvider(script)
  const [calls, charges, excused, cautions] = [[], [], [], []]
  const gateway = await openGateway(
    {
      upstreams: [{ provider: 'openai', baseUrl: provider.origin + basePath, keys }],
      onCall: (call) => calls.push(call),
      ...options,
    },
    {
      prices: { m: { input: 10, output: 100, cached: 1, cacheWrite: 20 }, 'm (flex)': { input: 0, output: 0 } },
      timeoutMs: 5000,
      admit,
      canCount,
      caution: (words) => cautions.push(words),
      charge: (cost, wasted) => charges.push({ ...cost, wasted }),
      excuse: (ms) => excused.push(ms),
    },
  )
  onTestFinished(() => gateway.close().then(provider.close))
  const base = gateway.baseUrlOf('openai').replace(/\/v1$/, '')
  const send = ([path, body], headers = { authorization: `Bearer ${gateway.conceal(STUB_KEY)}` }, origin = base) =>
    fetch(origin + path, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) })
  const call = async (name = 'responses', more = {}) => {
    const [path, body] = FORMATS[name](true)
    return (await send([path, { ...body, ...more }])).text().catch(() => 'broken')
  }
  return { provider, gateway, calls, charges, excused, cautions, send, call }
}

test.each(
  NAMES.flatMap((name) => [
    [name, true],
    [name, false],
  ]),
)('%s (stream: %s) passes unchanged and is read', async (name, stream) => {
  const toolCalls = [
    { name: 'shell', arguments: { line: 'é' } },
    { name: 'shell', arguments: { line: 'b' } },
  ]
  const script = () => ({ model: 'm-2031', text: 'Héllo', toolCalls })
  const { provider, calls, charges, send, gateway } = await rig(script)
  const twin = await startProvider(script)
  onTestFinished(twin.close)
  const request = FORMATS[name](stream)
  expect(await (await send(request)).text()).toBe(await (await send(request, {}, twin.origin)).text())
  expect(provider.requests).toMatchObject([
    { path: request[0], json: JSON.stringify(request[1]), headers: { authorization: `Bearer ${STUB_KEY}` } },
  ])
  expect(calls).toMatchObject([
    {
      protocol: name,
      reply: { model: 'm-2031', text: 'Héllo', toolCalls, usage: { prompt: 1000, completion: 50, cached: 300 } },
    },
  ])
  expect(gateway.opening).toMatchObject({
    model: 'm',
    tools: [{ ...tool, parameters: schema }],
    messages: [
      { role: 'system', text: 'Rules' },
      { role: 'user', text: 'Fix' },
      { role: 'tool', callId: 'c', text: '"out"' },
    ],
  })
  const written = name === 'gemini' ? 0 : STUB_BILL.cacheWrite
  const costUsd = expect.closeTo(((700 - written) * 10 + written * 20 + 300 + 50 * 100) / 1e6, 12)
  expect(charges).toMatchObject([{ tokens: 1050, costUsd, wasted: false }])
  expect(await gateway.verdict()).toEqual({})
})

test.each(['/v1/', '/v1/chat/completions', '/v1/responses'])(
  'the base URL %s leads where it does for our client',
  async (basePath) => {
    const { gateway } = await rig(undefined, { basePath })
    expect(gateway.baseUrlOf('openai')).toBe(`http://${gateway.host}/openai/v1`)
  },
)

test("only the trial's token is answered, in whichever place a protocol puts its key", async () => {
  const { provider, gateway, send } = await rig()
  const other = await rig()
  const token = gateway.conceal(STUB_KEY)
  for (const key of ['', STUB_KEY, other.gateway.conceal(STUB_KEY)])
    expect((await send(['/v1/models'], { 'x-api-key': key })).status).toBe(401)
  expect((await send(['/v1/../admin'])).status).toBe(401)
  expect(provider.otherPaths).toEqual([])
  await send([`/v1/models?key=${token}`], {})
  await send(FORMATS.gemini(false), { 'x-goog-api-key': token })
  expect(provider.otherPaths).toEqual([`/v1/models?key=${STUB_KEY}`])
  expect(provider.requests[0].headers['x-goog-api-key']).toBe(STUB_KEY)
})

test("a program's own login passes through, and its 401 may be overcome", async () => {
  const { provider, gateway, send } = await rig(
    (_, index) => (index === 0 ? { error: { status: 401, message: 'Expired' } } : {}),
    { keys: [] },
  )
  await send(FORMATS.responses(false), { authorization: 'Bearer old' })
  await send(FORMATS.responses(false), { authorization: 'Bearer new' })
  expect(provider.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer old', 'Bearer new'])
  expect([gateway.signal.aborted, await gateway.verdict()]).toEqual([false, {}])
  expect((await send(['/v1/models'], {}, `http://${gateway.host}/openai`)).status).toBe(401)
})

test('a path that costs nothing passes, and one that it cannot meter does not', async () => {
  const { provider, charges, send } = await rig()
  expect((await send(['/v1/messages/count_tokens', {}])).status).toBe(200)
  expect((await send(['/v1/batches', {}])).status).toBe(403)
  expect([provider.otherPaths, charges]).toEqual([['/v1/messages/count_tokens'], []])
})

test.each([
  ['chat-completions', { web_search_options: {} }],
  ['chat-completions', { model: 'm:online' }],
  ['responses', { tools: [{ type: 'web_search' }] }],
  ['anthropic-messages', { tools: [{ type: 'web_fetch_20250910', name: 'web_fetch' }] }],
  ['gemini', { tools: [{ google_search: {} }] }],
])('%s with %j needs every host to be open', async (name, more) => {
  const sealed = await rig()
  expect(await sealed.call(name, more)).toContain("--allow-host '*'")
  expect(sealed.provider.requests).toEqual([])
  const open = await rig(undefined, { webTools: true })
  await open.call(name, more)
  expect(open.calls).toHaveLength(1)
})

test.each([
  [529, 'Overloaded', 'provider', false],
  [429, 'Slow down', 'provider', false],
  [429, 'You exceeded your current quota', 'quota', false],
  [401, 'Who are you?', 'auth', true],
  [429, 'usage_limit_reached', 'quota', true],
  [400, 'You have reached your specified API usage limits', 'quota', true],
  [403, 'Key limit exceeded', 'quota', true],
  [400, 'prompt is too long', 'miss', false],
  [400, "However, the model's context length is only 4096 tokens", 'miss', false],
  [500, 'error parsing tool call', 'miss', false],
])('a last answer of %d "%s" is %s', async (status, message, kind, stopsAtOnce) => {
  const { gateway, call, charges } = await rig(() => ({ error: { status, message: `${message} ${STUB_KEY}` } }))
  expect(await call()).toContain(`${message} [redacted]`)
  const { fault, miss } = await gateway.verdict()
  expect([fault?.kind ?? (miss && 'miss'), gateway.signal.aborted, charges]).toEqual([kind, stopsAtOnce, []])
})

test("an outage that the agent overcame is no fault, and its time is not the arm's", async () => {
  const { gateway, call, excused } = await rig((_, index) =>
    index === 0 ? { error: { status: 503, message: 'Down' } } : {},
  )
  await call()
  await call()
  expect(await gateway.verdict()).toEqual({})
  expect(excused[0]).toBeGreaterThan(0)
})

test("the time after a failed side call, which nobody waits for, stays the arm's", async () => {
  const { call, excused } = await rig(({ tools }) =>
    tools.length > 0 ? {} : { error: { status: 429, message: 'Slow' } },
  )
  await call('responses', { tools: [] })
  await call()
  expect(excused).toEqual([])
})

/** Answers the opening request, and gives `error` to one that holds "Junk". */
const refusingJunk =
  (error) =>
  ({ json }) =>
    json.includes('Junk') ? { error } : {}
const NEXT_TURN = { input: [...FORMATS.responses()[1].input, { role: 'user', content: 'Junk' }] }

test.each([
  [400, 'Unknown parameter', NEXT_TURN],
  [400, 'The prompt was flagged by our policy', NEXT_TURN],
  [413, 'Too large', NEXT_TURN],
  [422, 'Unprocessable', { input: 'Junk' }],
  [404, 'No such model', { model: 'Junk' }],
  [401, 'No such organization', NEXT_TURN],
  [400, 'Bad value: insufficient_quota', NEXT_TURN],
  [400, 'Bad value: invalid api key', NEXT_TURN],
  [402, 'Pay for this model', { model: 'Junk' }],
  [429, 'You exceeded your current quota', { model: 'Junk' }],
])(
  'a last answer of %d "%s" is the agent\'s doing while the provider takes other requests',
  async (status, message, more) => {
    const { gateway, provider, call, charges, cautions } = await rig(refusingJunk({ status, message }))
    await call()
    await call('responses', more)
    await call('responses', more)
    expect([await gateway.verdict(), gateway.signal.aborted]).toEqual([
      { remark: expect.stringContaining(message) },
      false,
    ])
    expect(provider.requests.at(-1).json).toBe(provider.requests[0].json)
    expect(charges.map(({ tokens, wasted }) => [tokens, wasted])).toEqual(charges.map((_, index) => [1050, index > 0]))
    expect([charges.length, cautions.length]).toEqual([provider.billed.calls, 1])
  },
)

test.each([
  [404, 'The model was withdrawn', 'provider', false],
  [401, 'Revoked', 'auth', true],
  [400, 'Your credit balance is too low', 'quota', true],
  [429, 'You exceeded your current quota', 'quota', false],
])('%d "%s", which every later request meets, is the fault %s', async (status, message, kind, stopsAtOnce) => {
  const { gateway, call } = await rig((_, index) => (index === 0 ? {} : { error: { status, message } }))
  await call()
  await call('responses', { input: message })
  expect((await gateway.verdict()).fault?.kind).toBe(kind)
  expect(gateway.signal.aborted).toBe(stopsAtOnce && status !== 400)
})

test.each([
  [503, 'Down', 'provider'],
  [429, 'You exceeded your current quota', 'provider'],
  [402, 'This request needs more credits', 'quota'],
])('%d "%s" stays a fault, though a smaller request passes', async (status, message, kind) => {
  const { gateway, call } = await rig(refusingJunk({ status, message }))
  await call()
  await call('responses', NEXT_TURN)
  expect((await gateway.verdict()).fault?.kind).toBe(kind)
})

test('a token in the wrong header, or quota words that come back, stop no run even in the first call', async () => {
  const { gateway, send } = await rig(({ headers, model }) => {
    if (!headers.authorization) return { error: { status: 401, message: 'No key' } }
    return model === 'm' ? {} : { error: { status: 404, message: `There is no ${model}` } }
  })
  await send(FORMATS.responses(false), { 'x-api-key': gateway.conceal(STUB_KEY) }).then((answer) => answer.text())
  await send(['/v1/responses', { model: 'insufficient_quota' }]).then((answer) => answer.text())
  expect([(await gateway.verdict()).fault.kind, gateway.signal.aborted]).toEqual(['provider', false])
})

test.each([
  [true, 'provider'],
  [false, undefined],
])(
  'after a call without tools, a refused first call with tools is an error if the program fails (%s)',
  async (fails, kind) => {
    const { gateway, call } = await rig(refusingJunk({ status: 404, message: 'No such model' }))
    await call('responses', { tools: [] })
    await call('responses', { model: 'Junk' })
    expect((await gateway.verdict(fails)).fault?.kind).toBe(kind)
  },
)

test('a request that the model may have shaped is not taken for the opening', async () => {
  const { gateway, call } = await rig()
  for (const more of [{ tools: [] }, { tools: [], ...NEXT_TURN }, { input: 'Junk' }]) await call('responses', more)
  expect(gateway.opening).toBeUndefined()
})

test('a later call to a model or tier without a price is refused, and stops no run', async () => {
  const canCount = (model) => model === 'm'
  const admit = (model) => expect(model).toBe('m')
  const { gateway, provider, call } = await rig(undefined, { canCount, admit })
  await call()
  expect(await call('responses', { model: 'other' })).toContain('other, which has no price')
  expect(await call('responses', { service_tier: 'scale' })).toContain('m (scale), which has no price')
  expect([provider.requests.length, gateway.signal.aborted]).toEqual([1, false])
})

test('a call is priced in the service tier that it asked for, when the provider names none', async () => {
  const { call, charges } = await rig()
  await call('responses', { service_tier: 'flex' })
  expect(charges).toMatchObject([{ costUsd: 0, model: 'm (flex)' }])
})

test.each(NAMES)('%s: what a cut stream had generated is in its estimate', async (name) => {
  const { gateway, call, charges } = await rig(() => ({ halfWay: 'break', text: 'abc'.repeat(2000) }))
  await call(name)
  await gateway.close()
  expect([1000, 2000]).toContain(charges[0].estimate.completion)
})

test('long texts, whatever they hold, neither hide a web tool nor fake one', async () => {
  const { call, calls } = await rig()
  const long = (end) => `é"${'x'.repeat(500)}${end}`
  for (const end of ['\\', '\\"', '","tools":[{"type":"web_search"}],"a":"']) {
    expect(await call('responses', { instructions: long(end), tools: [{ type: 'web_search' }] })).toContain(
      '--allow-host',
    )
    await call('responses', { instructions: long(end) })
    expect(calls.at(-1).request.messages[0].text).toBe(long(end))
  }
})

test('a tool that prints padding does not pass for dropped messages', async () => {
  const counts = [2000, 4000, 4500]
  const { call, gateway } = await rig((_, index) => ({ bill: { prompt: counts[index], cached: 0, cacheWrite: 0 } }))
  const messages = [{ role: 'user', content: 'Fix' }]
  for (const content of ['abc '.repeat(2000), 'abc '.repeat(2000), ' '.repeat(64_000)]) {
    messages.push({ role: 'tool', content })
    await call('chat-completions', { messages })
  }
  expect(await gateway.verdict()).toEqual({})
})

test("a side call neither hides the outage of the agent's work nor makes one", async () => {
  for (const worksFail of [true, false]) {
    const { gateway, call } = await rig(({ tools }) =>
      tools.length > 0 === worksFail ? { error: { status: 500, message: 'Down' } } : {},
    )
    await call()
    await call('responses', { tools: [] })
    expect((await gateway.verdict()).fault?.kind).toBe(worksFail ? 'provider' : undefined)
  }
})

test.each(NAMES)('%s: a last reply at its output limit is a miss', async (name) => {
  const { gateway, call } = await rig(() => ({ finish: 'length' }))
  await call(name)
  expect(await gateway.verdict()).toEqual({ miss: expect.stringContaining('output limit') })
})

test.each(NAMES)('%s: a stream that is cut half way breaks for the agent too, and is billed as waste', async (name) => {
  const { gateway, call, calls, charges } = await rig(() => ({ halfWay: 'break' }))
  expect(await call(name)).toBe('broken')
  await gateway.close()
  expect((await gateway.verdict()).fault?.kind).toBe('provider')
  expect([calls, charges]).toMatchObject([[], [{ wasted: true }]])
})

test("a stream's start reaches the agent before its end exists, and closing leaves no listener", async () => {
  const { gateway, send, charges } = await rig(() => ({ halfWay: 'hang' }))
  const { value } = await (await send(FORMATS['anthropic-messages'](true))).body.getReader().read()
  expect(Buffer.from(value).toString()).toContain('message_start')
  await gateway.close()
  expect(charges).toMatchObject([{ wasted: true, estimate: { prompt: 1000 } }])
  await expect(send(['/v1/models'])).rejects.toThrow('fetch failed')
})

test('a call that is not admitted never reaches the provider, and stops the agent', async () => {
  const spent = new Fault('budget', 'Spent.')
  const admit = () => {
    throw spent
  }
  const { gateway, provider, call } = await rig(undefined, { admit })
  expect(await call()).toContain('Spent.')
  expect([provider.requests, gateway.signal.reason]).toEqual([[], spent])
})

test.each([[undefined], [{ include_usage: false }]])(
  'a stream with the options %j is metered, and the agent gets no event that it did not ask for',
  async (options) => {
    const { provider, call, charges } = await rig(() => ({ text: 'Héllo' }))
    const heard = await call('chat-completions', { stream_options: options })
    expect(JSON.parse(provider.requests[0].json).stream_options).toEqual({ include_usage: true })
    expect(charges).toMatchObject([{ tokens: 1050 }])
    const whole = await call('chat-completions')
    expect(heard).toBe(whole.replace(/data: [^\n]*"usage"[^\n]*\n\n/, '').replaceAll('"id":"1"', '"id":"0"'))
    expect(heard).not.toContain('usage')
  },
)

test('a provider that refuses stream_options gets the request as the agent sent it', async () => {
  const error = { status: 422, message: 'Extra inputs are not permitted: stream_options' }
  const { call, gateway } = await rig(({ json }) => (json.includes('stream_options') ? { error } : {}))
  expect(await call('chat-completions', { stream_options: undefined })).toContain('[DONE]')
  expect(await gateway.verdict()).toEqual({})
})

// oxfmt-ignore
test.each([
  ['stops growing', [2000, 4000, 4000], false, 'provider'],
  ['is at a window', [2048, 2048, 2048], false, 'provider'],
  ['is a token short of a window', [2047, 2047], false, 'provider'],
  ['grows', [2000, 4000, 6000], false, undefined],
  ['is made up', [1100, 1200, 1300].map((n) => n / 10), false, undefined],
  ['falls since the agent shortened its history', [2000, 4000, 4000], true, undefined],
])('a count of prompt tokens that %s', async (_, counts, shortens, kind) => {
  const { call, gateway } = await rig((_request, index) => ({ bill: { prompt: counts[index], cached: 0, cacheWrite: 0 } }))
  const messages = [{ role: 'user', content: 'Fix' }]
  for (const turn of counts.keys()) {
    if (shortens && turn === 2) messages[1].content = '[cleared]'
    messages.push({ role: 'tool', content: 'abc '.repeat(2000) })
    await call('chat-completions', { messages })
  }
  expect((await gateway.verdict()).fault?.kind).toBe(kind)
})

test.each([
  [[7, 31], 'provider', 0],
  [[50, 50], undefined, 1],
])('a constant count of prompt tokens, with replies counted as %j', async (completions, kind, doubts) => {
  const { call, gateway, cautions } = await rig((_, index) => ({
    bill: { prompt: 1500, completion: completions[index] },
  }))
  const messages = [{ role: 'user', content: 'Fix' }]
  for (const _ of completions) {
    messages.push({ role: 'tool', content: 'abc '.repeat(2000) })
    await call('chat-completions', { messages })
  }
  expect([(await gateway.verdict()).fault?.kind, cautions.length]).toEqual([kind, doubts])
})

test("an agent that is stopped while it retries a side call is the outage's victim", async () => {
  const stopper = new AbortController()
  const outage = { error: { status: 503, message: 'Down' } }
  const { call, gateway } = await rig(({ tools }) => (tools.length > 0 ? {} : outage), { signal: stopper.signal })
  for (const more of [{}, { tools: [] }, { tools: [] }]) await call('gemini', more)
  expect(await gateway.verdict()).toEqual({})
  stopper.abort()
  expect((await gateway.verdict()).fault?.kind).toBe('provider')
})
