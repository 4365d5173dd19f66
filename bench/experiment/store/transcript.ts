import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { z } from 'zod'
import type { Step } from '../../document/index.js'
import { MEBIBYTE } from '../../files/index.js'
import { conversationSchema, CONVERSATION_FILE } from '../record.js'

const trajectoryStepSchema = z.object({
  step_id: z.number(),
  source: z.string(),
  message: z.string().catch(''),
  tool_calls: z
    .array(z.object({ function_name: z.string(), arguments: z.record(z.string(), z.unknown()) }))
    .default([]),
  observation: z.object({ results: z.array(z.object({ content: z.string().catch('') })) }).optional(),
  extra: z.object({ phase: z.string().optional() }).optional(),
})

export const TRAJECTORY_FILE = 'trajectory.json'

const LARGEST_READ = 8 * MEBIBYTE

/** An attachment's text, and its steps if it is an ATIF trajectory or a conversation. `path` is its name in the record. */
export function readAttachment(path: string, file: string): { text: string; steps?: Step[] } {
  if (statSync(file).size > LARGEST_READ) return { text: `Too large to show here; open ${path}.` }
  const text = readFileSync(file, 'utf8')
  return { text, steps: readTranscript(path, text) }
}

function readTranscript(path: string, text: string): Step[] | undefined {
  try {
    if (basename(path) === CONVERSATION_FILE)
      return z.object({ steps: conversationSchema }).parse(JSON.parse(text)).steps
    if (basename(path) !== TRAJECTORY_FILE) return undefined
    return z
      .object({ steps: z.array(trajectoryStepSchema) })
      .parse(JSON.parse(text))
      .steps.flatMap(stepsOf)
  } catch {
    return undefined
  }
}

function stepsOf(step: z.infer<typeof trajectoryStepSchema>): Step[] {
  const { step_id: id, source, message, tool_calls: calls, observation, extra } = step
  const speaker = extra?.phase === 'layer' ? `layer, ${source === 'agent' ? 'model' : source}` : source
  const said: Step = { title: `${id}. ${speaker}`, kind: source === 'agent' ? 'reply' : 'prompt', text: message }
  return [
    ...(message === '' && calls.length > 0 ? [] : [said]),
    ...calls.map((call) => callStep(`${id}. ${speaker}`, call.function_name, call.arguments)),
    ...(observation?.results ?? []).map(({ content }): Step => ({
      title: `${id}. result`,
      kind: 'result',
      text: content,
    })),
  ]
}

export function callStep(speaker: string, tool: string, values: Record<string, unknown>): Step {
  return { title: `${speaker} calls ${tool}`, kind: 'call', text: describeValues(values) || 'no arguments' }
}

const LONGEST_TASK = 2000

/** The start of a user's own task as text, without its id. `clean` removes secrets. */
export function taskText({ id: _id, ...fields }: { id: string }, clean: (text: string) => string): string | undefined {
  try {
    return clean(describeValues(fields)).slice(0, LONGEST_TASK) || undefined
  } catch {
    // JSON cannot hold every task, such as one that refers to itself.
    return undefined
  }
}

/** A line for each value. Texts keep their own line breaks, which JSON would escape. */
function describeValues(values: object): string {
  return Object.entries(values)
    .flatMap(([name, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value)
      return text === undefined ? [] : [`${name}: ${text}`]
    })
    .join('\n')
}
