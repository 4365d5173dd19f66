import type { WireRequest } from '../../model/index.js'
import type { Placed } from './install.js'
import { SKILL_FILE } from './skills.js'
import { textOf, type Wire } from './wire.js'

export interface Uses {
  skillUses?: Record<string, number>
  mcpUses?: Record<string, number>
}

/** How often the agent opened each of the arm's skills, and called each tool of its servers. */
export function usesOf({ setup, places }: Placed, { opening, toolCalls }: Pick<Wire, 'opening' | 'toolCalls'>): Uses {
  if (!opening) return {}
  const calls = toolCalls.map((call) => ({ name: call.name, text: JSON.stringify(call) }))
  const skills = setup.skills.map(({ name, folder }): [string, number] => {
    const opens = calls.filter(
      (call) =>
        call.text.includes(`/${folder}/${SKILL_FILE}`) ||
        (/^(?:activate_)?skill$/i.test(call.name) && [name, folder].some((each) => call.text.includes(`"${each}"`))),
    )
    return [name, opens.length]
  })
  const prefix = places?.mcp?.prefix ?? ''
  // codex may call a tool from a script: `await tools.mcp__docs__search({…})`.
  const called = calls.flatMap(({ name, text }) => [name, ...(text.match(/mcp__\w+(?=\()/g) ?? [])])
  const tools = Object.keys(setup.servers).flatMap((server): [string, number][] => {
    const used = toolsOf(server, prefix, called)
    const known = new Set([...toolsOf(server, prefix, namesIn(opening)), ...used].filter(Boolean))
    if (known.size === 0) return [[`${server}/*`, 0]]
    return [...known].map((tool) => [`${server}/${tool}`, used.filter((each) => each === tool).length])
  })
  return {
    skillUses: skills.length > 0 ? Object.fromEntries(skills) : undefined,
    mcpUses: tools.length > 0 ? Object.fromEntries(tools) : undefined,
  }
}

/** The tools that a request offers, and those that it names for the model to load. */
export function namesIn(request: WireRequest): string[] {
  return [...request.tools.map(({ name }) => name), ...(textOf(request).match(/\bmcp__[\w-]+/g) ?? [])]
}

/**
 * The tools among `names` that are the server's, and '' for the server alone.
 * `my-docs` has `mcp__my-docs__find` in claude, `mcp__my_docs.find` in codex and `my-docs_find` in opencode.
 */
export function toolsOf(server: string, prefix: string, names: readonly string[]): string[] {
  const joint = prefix.endsWith('__') ? '__' : '_'
  const pattern = new RegExp(`^${prefix}${server.replaceAll('-', '[-_]')}(?:(?:${joint}|\\.)(.+))${prefix && '?'}$`)
  return names.flatMap((name) => {
    const found = pattern.exec(name)
    return found ? [found[1] ?? ''] : []
  })
}
