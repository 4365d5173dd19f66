// How each provider writes a reply: whole, and as the events of a stream.

/** As `Usage` counts: the cache is part of `prompt`, and reasoning part of `completion`. */
export interface StubBill {
  prompt: number
  completion: number
  cached: number
  cacheWrite: number
  reasoning: number
}

export interface StubReply {
  id: string
  model: string
  text: string
  toolCalls: { name: string; arguments: Record<string, unknown> }[]
  finish: 'stop' | 'length'
  bill: StubBill
}

export interface Written {
  whole: object
  events: (Record<string, unknown> | '[DONE]')[]
}

function halves(text: string): string[] {
  const middle = Math.ceil(text.length / 2)
  return [text.slice(0, middle), text.slice(middle)].filter(Boolean)
}

function chatCompletions({ id, model, text, toolCalls, finish, bill }: StubReply): Written {
  const calls = toolCalls.map(({ name, arguments: given }, index) => ({
    id: `call_${id}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(given) },
  }))
  const usage = {
    prompt_tokens: bill.prompt,
    completion_tokens: bill.completion,
    total_tokens: bill.prompt + bill.completion,
    prompt_tokens_details: { cached_tokens: bill.cached, cache_write_tokens: bill.cacheWrite },
    completion_tokens_details: { reasoning_tokens: bill.reasoning },
  }
  const reason = calls.length > 0 ? 'tool_calls' : finish
  const head = { id, model, created: 1, object: 'chat.completion.chunk' }
  const chunk = (delta: object, end: string | null = null): Record<string, unknown> => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason: end }],
  })
  const message = { role: 'assistant', content: text || null, tool_calls: calls.length > 0 ? calls : undefined }
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason: reason }], usage },
    events: [
      chunk({ role: 'assistant' }),
      ...halves(text).map((content) => chunk({ content })),
      ...calls.flatMap((call, index) => [
        chunk({ tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: '' } }] }),
        ...halves(call.function.arguments).map((part) =>
          chunk({ tool_calls: [{ index, function: { arguments: part } }] }),
        ),
      ]),
      chunk({}, reason),
      { ...head, choices: [], usage },
      '[DONE]',
    ],
  }
}

function responses({ id, model, text, toolCalls, finish, bill }: StubReply): Written {
  const content = [{ type: 'output_text', text, annotations: [] }]
  const said = text ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content }] : []
  const calls = toolCalls.map(({ name, arguments: given }, index) => ({
    type: 'function_call',
    id: `fc_${id}_${index}`,
    call_id: `call_${id}_${index}`,
    status: 'completed',
    name: name.split('.').at(-1),
    namespace: name.includes('.') ? name.split('.')[0] : undefined,
    arguments: JSON.stringify(given),
  }))
  const status = finish === 'length' ? 'incomplete' : 'completed'
  const head = { id: `resp_${id}`, object: 'response', created_at: 1, model }
  const whole = {
    ...head,
    status,
    error: null,
    incomplete_details: finish === 'length' ? { reason: 'max_output_tokens' } : null,
    output: [...said, ...calls],
    usage: {
      input_tokens: bill.prompt,
      output_tokens: bill.completion,
      total_tokens: bill.prompt + bill.completion,
      input_tokens_details: { cached_tokens: bill.cached, cache_write_tokens: bill.cacheWrite },
      output_tokens_details: { reasoning_tokens: bill.reasoning },
    },
  }
  const events = [
    { type: 'response.created', response: { ...head, status: 'in_progress', output: [] } },
    ...whole.output.flatMap((item, index) => [
      {
        type: 'response.output_item.added',
        output_index: index,
        item: { ...item, ...(item.type === 'message' && { content: [] }) },
      },
      ...halves(item.type === 'message' ? text : '').map((delta) => ({
        type: 'response.output_text.delta',
        item_id: item.id,
        output_index: index,
        content_index: 0,
        delta,
      })),
      { type: 'response.output_item.done', output_index: index, item },
    ]),
    { type: `response.${status}`, response: whole },
  ]
  return { whole, events }
}

function anthropicMessages({ id, model, text, toolCalls, finish, bill }: StubReply): Written {
  const calls = toolCalls.map(({ name, arguments: input }, index) => ({
    type: 'tool_use',
    id: `toolu_${id}_${index}`,
    name,
    input,
  }))
  const said = text ? [{ type: 'text', text }] : []
  const usage = {
    input_tokens: bill.prompt - bill.cached - bill.cacheWrite,
    cache_read_input_tokens: bill.cached,
    cache_creation_input_tokens: bill.cacheWrite,
    output_tokens: bill.completion,
  }
  const end = {
    stop_reason: calls.length > 0 ? 'tool_use' : finish === 'length' ? 'max_tokens' : 'end_turn',
    stop_sequence: null,
  }
  const head = { id: `msg_${id}`, type: 'message', role: 'assistant', model }
  const blocks = [
    ...said.map(() => ({
      start: { type: 'text', text: '' },
      deltas: halves(text).map((part) => ({ type: 'text_delta', text: part })),
    })),
    ...calls.map((call) => ({
      start: { ...call, input: {} },
      deltas: halves(JSON.stringify(call.input)).map((part) => ({ type: 'input_json_delta', partial_json: part })),
    })),
  ]
  return {
    whole: { ...head, content: [...said, ...calls], ...end, usage },
    events: [
      {
        type: 'message_start',
        message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: end, usage: { output_tokens: bill.completion } },
      { type: 'message_stop' },
    ],
  }
}

function gemini({ model, text, toolCalls, finish, bill }: StubReply): Written {
  const calls = toolCalls.map(({ name, arguments: args }) => ({ functionCall: { name, args } }))
  const usageMetadata = {
    promptTokenCount: bill.prompt,
    cachedContentTokenCount: bill.cached,
    candidatesTokenCount: bill.completion - bill.reasoning,
    thoughtsTokenCount: bill.reasoning,
    totalTokenCount: bill.prompt + bill.completion,
  }
  const chunk = (parts: object[], isLast: boolean): Record<string, unknown> => ({
    candidates: [
      {
        index: 0,
        content: { role: 'model', parts },
        finishReason: isLast ? (finish === 'length' ? 'MAX_TOKENS' : 'STOP') : undefined,
      },
    ],
    usageMetadata: isLast ? usageMetadata : { promptTokenCount: bill.prompt },
    modelVersion: model,
  })
  const parts = [...halves(text).map((part) => ({ text: part })), ...calls]
  return { whole: chunk(parts, true), events: parts.map((part, index) => chunk([part], index === parts.length - 1)) }
}

/** By the name of the protocol. */
export const stubFormats: Record<string, (reply: StubReply) => Written> = {
  'chat-completions': chatCompletions,
  responses,
  'anthropic-messages': anthropicMessages,
  gemini,
}
