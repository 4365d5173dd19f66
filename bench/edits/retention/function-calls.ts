import { z } from 'zod'
import { packagePath, readYaml } from '../../files/index.js'
import type { ChatRequest, ToolCall, ToolSpec } from '../../model/index.js'
import { canonicalJson } from '../../text/index.js'
import type { Probes } from './probes.js'

const SYSTEM_PROMPT = 'Call the one tool that does what the user asks. If no tool is needed, answer in words.'

const callSchema = z.strictObject({ name: z.string(), arguments: z.record(z.string(), z.json()) })

const fileSchema = z.strictObject({
  schemaVersion: z.literal(1),
  tools: z.record(z.string(), z.strictObject({ description: z.string(), properties: z.record(z.string(), z.json()) })),
  probes: z.array(
    z.strictObject({ id: z.string(), request: z.string(), tools: z.array(z.string()), call: callSchema.nullable() }),
  ),
})

export interface CallProbe {
  id: string
  request: ChatRequest
  call: z.infer<typeof callSchema> | null
}

export function functionCallProbes(): Probes<CallProbe> {
  const file = readYaml(packagePath('fixtures', 'edits', 'probes', 'function-calls.yaml'), fileSchema, {
    what: 'probe file',
  })
  const specs = Object.entries(file.tools).map(([name, { description, properties }]): ToolSpec => ({
    name,
    description,
    parameters: { type: 'object', properties, required: Object.keys(properties), additionalProperties: false },
  }))
  return {
    tasks: file.probes.map(({ id, request, tools, call }) => ({
      id,
      request: {
        messages: [
          { role: 'system', content: SYSTEM_PROMPT },
          { role: 'user', content: request },
        ],
        tools: specs.filter(({ name }) => tools.includes(name)),
      },
      call,
    })),
    whyWrong: ({ call }, { toolCalls, text }) => (call ? whyOtherCall(call, toolCalls) : whyNotWords(toolCalls, text)),
    rightReply: ({ call }) => (call ? { toolCalls: [call] } : 'No tool is needed for that.'),
  }
}

function whyNotWords(calls: readonly ToolCall[], text: string): string | undefined {
  if (calls.length > 0) return 'It called a tool where none was needed.'
  return text.trim() === '' ? 'It gave no answer.' : undefined
}

function whyOtherCall(expected: z.infer<typeof callSchema>, [call, ...more]: readonly ToolCall[]): string | undefined {
  if (!call || more.length > 0) return `It made ${call ? 'several calls' : 'no call'}, not one to ${expected.name}.`
  if (call.name !== expected.name) return `It called ${call.name}, not ${expected.name}.`
  if (comparable(call.arguments) === comparable(expected.arguments)) return undefined
  return `Its arguments were ${canonicalJson(call.arguments).slice(0, 200)}, not ${canonicalJson(expected.arguments)}.`
}

/** No tool here cares for the order of a list. Types and spelling count. */
function comparable(values: Record<string, unknown>): string {
  const sorted = Object.entries(values).map(([key, value]) => [
    key,
    Array.isArray(value) ? value.map(canonicalJson).toSorted() : value,
  ])
  return canonicalJson(Object.fromEntries(sorted))
}
