import { z } from 'zod'
import { listSome } from '../text/index.js'
import { InvalidOutput, type Chat, type ChatMessage, type ChatReply, type ChatRequest } from './chat.js'
import { jsonSchemaOf } from './json-schema.js'
import { isRecord, jsonValuesIn } from './json-text.js'
import { jsonPrompt } from './prompts.js'
import { strictSchema } from './strict-schema.js'

type Reading<T> = { value: T } | { problem: string }

/** Asks for JSON of this shape. An invalid reply is sent back once, with what was wrong; then it throws `InvalidOutput`. */
export async function askJson<T>(chat: Chat, request: ChatRequest, schema: z.ZodType<T>): Promise<T> {
  const described = jsonSchemaOf(schema)
  const name = (request.responseSchema?.name ?? request.purpose ?? 'reply').replace(/[^\w-]/g, '_').slice(0, 64)
  // JSON modes give only objects, so another root is left to the prompt.
  const responseSchema =
    described['type'] === 'object' ? { name, schema: strictSchema(described) ?? described } : undefined
  let messages = withInstruction(request.messages, jsonPrompt.ask(JSON.stringify(described)))
  for (let isRetry = false; ; isRetry = true) {
    const reply = await chat({ ...request, messages, responseSchema })
    const reading = read(reply, schema)
    if ('value' in reading) return reading.value
    if (isRetry) throw new InvalidOutput(`The model gave no valid ${name}: ${reading.problem}`)
    // Tool calls would need answers, so they are not sent back.
    const { tool_calls: _calls, ...said } = reply.message
    messages = [
      ...messages,
      { ...said, content: reply.text || '(no reply)' },
      { role: 'user', content: jsonPrompt.retry(reading.problem) },
    ]
  }
}

/** Many chat templates allow one system message only, and only at the start. */
function withInstruction(messages: ChatMessage[], instruction: string): ChatMessage[] {
  const [first, ...rest] = messages
  return first?.role === 'system'
    ? [{ role: 'system', content: `${first.content}\n\n${instruction}` }, ...rest]
    : [{ role: 'system', content: instruction }, ...messages]
}

function read<T>(reply: ChatReply, schema: z.ZodType<T>): Reading<T> {
  const results = jsonValuesIn(reply.text).map((value) => parseAllowingNulls(value, schema))
  const result = results.find(({ success }) => success) ?? results[0]
  if (result?.success) return { value: result.data }
  if (reply.refusal !== undefined) return { problem: `it is a refusal (${reply.refusal.slice(0, 200)}).` }
  if (reply.finishReason === 'length') return { problem: 'it was cut off at the token limit, so it must be shorter.' }
  if (!result) return { problem: 'it holds no valid JSON.' }
  const issues = result.error.issues.map(({ path, message }) => `${z.core.toDotPath(path) || 'the value'} (${message})`)
  return { problem: `it does not match the schema at ${listSome(issues)}.` }
}

/** Under a strict schema, a model writes null for a property that it would leave out. */
function parseAllowingNulls<T>(value: unknown, schema: z.ZodType<T>): z.ZodSafeParseResult<T> {
  const first = schema.safeParse(value)
  if (first.success) return first
  for (const path of faultyPaths(first.error.issues)) dropIfNull(value, path)
  const second = schema.safeParse(value)
  return second.success ? second : first
}

function faultyPaths(issues: readonly z.core.$ZodIssue[], prefix: PropertyKey[] = []): PropertyKey[][] {
  return issues.flatMap((issue) => {
    const path = [...prefix, ...issue.path]
    return issue.code === 'invalid_union' ? [path, ...faultyPaths(issue.errors.flat(), path)] : [path]
  })
}

function dropIfNull(value: unknown, [step, ...rest]: PropertyKey[]): void {
  if (Array.isArray(value) && typeof step === 'number') dropIfNull(value[step], rest)
  else if (isRecord(value) && typeof step === 'string') {
    if (value[step] === null) delete value[step]
    else dropIfNull(value[step], rest)
  }
}
