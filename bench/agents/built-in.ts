import type { ChatMessage } from '../model/index.js'
import { cutOffPrompt } from './prompts.js'
import type { AgentRunner } from './agent.js'
import { callTool, type Tool } from './tool.js'
import { DONE } from './tools.js'

export interface BuiltInAgent {
  prompt: string
  tools: readonly Tool[]
  maxTurns: number
}

/** The tool loop. It ends at `done`, or at a reply that calls no tool. */
export function builtInAgent({ prompt, tools, maxTurns }: BuiltInAgent): AgentRunner {
  const specs = tools.map(({ spec }) => spec)
  return async (assignment) => {
    const messages: ChatMessage[] = [
      { role: 'system', content: prompt },
      { role: 'user', content: assignment.directive },
    ]
    for (let turn = 0; turn < maxTurns; turn++) {
      const { message, text, toolCalls, finishReason } = await assignment.chat({
        messages: [...messages],
        tools: specs,
      })
      messages.push(message)
      if (toolCalls.length === 0) {
        const content = finishReason === 'length' ? cutOffPrompt.text : await assignment.answer?.(text)
        if (content === undefined) return { remark: turn === 0 ? 'The agent called no tool.' : undefined }
        messages.push({ role: 'user', content })
      }
      for (const call of toolCalls) {
        const content = await callTool(tools, call, assignment)
        assignment.trajectory.observe(call.id, content)
        messages.push({ role: 'tool', tool_call_id: call.id, content })
      }
      if (toolCalls.some(({ name }) => name === DONE)) return {}
    }
    return { unfinished: `The agent had not finished after ${maxTurns} turns.` }
  }
}
