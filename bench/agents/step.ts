import type { ToolCall, Usage } from '../model/index.js'

const LONGEST_RESULT = 20_000

/** A step of the Agent Trajectory Interchange Format, before it is numbered. */
export interface Step {
  source: 'system' | 'user' | 'agent'
  message: string
  model_name?: string
  tool_calls?: { tool_call_id: string; function_name: string; arguments: Record<string, unknown> }[]
  observation?: { results: { source_call_id?: string; content: string }[] }
  metrics?: {
    prompt_tokens?: number
    completion_tokens?: number
    cached_tokens?: number
    cost_usd?: number
    extra?: Record<string, number>
  }
  llm_call_count?: number
  extra?: Record<string, unknown>
}

interface Reply {
  model: string | undefined
  text: string
  toolCalls: readonly ToolCall[]
  usage: Usage | null
  costUsd: number | null
}

export function replyStep({ model, text, toolCalls, usage, costUsd }: Reply): Step {
  const step: Step = { source: 'agent', model_name: model, message: text }
  for (const call of toolCalls) addCall(step, call)
  return { ...step, metrics: metricsOf(usage, costUsd) }
}

export function metricsOf(usage: Usage | null, costUsd: number | null): Step['metrics'] {
  return {
    prompt_tokens: usage?.prompt,
    completion_tokens: usage?.completion,
    cached_tokens: usage?.cached,
    cost_usd: costUsd ?? undefined,
    extra: usage?.cacheWrite ? { cache_write_tokens: usage.cacheWrite } : undefined,
  }
}

export function addCall(step: Step, { id, name, arguments: input }: ToolCall): void {
  step.tool_calls ??= []
  step.tool_calls.push({ tool_call_id: id, function_name: name, arguments: input })
}

export function addResult(step: Step, callId: string, content: string): void {
  step.observation ??= { results: [] }
  step.observation.results.push({ source_call_id: callId, content })
}

/** An agent program's texts have no limit of ours, so a long one is cut. */
export function clipped(text: string, longest: number = LONGEST_RESULT): string {
  return text.length > longest ? `${text.slice(0, longest)}\n[… cut]` : text
}
