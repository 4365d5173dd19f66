import { z } from 'zod'
import { clip } from './clip.js'
import type { Block } from '../../bench/document/index.js'

const LONGEST_PART = 4000

const stepSchema = z.object({
  step_id: z.number(),
  source: z.string(),
  message: z.string().catch(''),
  tool_calls: z
    .array(z.object({ function_name: z.string(), arguments: z.record(z.string(), z.unknown()) }))
    .default([]),
  observation: z.object({ results: z.array(z.object({ content: z.string().catch('') })) }).optional(),
  extra: z.object({ phase: z.string().optional() }).optional(),
})

/** An ATIF trajectory, step by step; undefined when the text is not one. */
export function trajectoryBlocks(text: string, path: string): Block[] | undefined {
  const code = (title: string, content: string): Block => ({
    kind: 'code',
    title,
    text: clip(content, path, LONGEST_PART),
  })
  return readSteps(text)?.flatMap(({ step_id: id, source, message, tool_calls: calls, observation, extra }) => {
    const speaker = extra?.phase === 'layer' ? `layer, ${source === 'agent' ? 'model' : source}` : source
    return [
      ...(message === '' && calls.length > 0 ? [] : [code(`${id}. ${speaker}`, message)]),
      ...calls.map((call) => code(`${id}. ${speaker} calls ${call.function_name}`, describeArguments(call.arguments))),
      ...(observation?.results ?? []).map(({ content }) => code(`${id}. result`, content)),
    ]
  })
}

function readSteps(text: string): z.infer<typeof stepSchema>[] | undefined {
  try {
    return z.object({ steps: z.array(stepSchema) }).parse(JSON.parse(text)).steps
  } catch {
    return undefined
  }
}

function describeArguments(values: Record<string, unknown>): string {
  const lines = Object.entries(values).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  )
  return lines.join('\n') || 'no arguments'
}
