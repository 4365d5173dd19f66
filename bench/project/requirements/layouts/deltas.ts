import type { ProjectRequirement } from '../definition.js'
import { proseLines } from '../lid/spec-file.js'
import { splitLabel } from '../prose/label.js'
import { nameOf } from './entries.js'

export interface Delta {
  scope: string
  markdown: string
  requirements: ProjectRequirement[]
  /** A proposal of which no task is ticked describes no code yet. */
  begun: boolean
}

const NAMED = /^(?:#{3} |[-*] (?:(FROM|TO): )?)?[`*]*(?:#{3} )?Requirement: ?([^`*]+)/i

/**
 * The requirements after an OpenSpec change. What it adds is always there; what it modifies, removes or renames takes
 * effect once work on it has begun.
 */
export function withDelta(current: readonly ProjectRequirement[], delta: Delta): ProjectRequirement[] {
  const { removed, renamed } = editsIn(delta)
  const own = new Map(delta.requirements.map((requirement) => [requirement.id, requirement]))
  const kept = !delta.begun
    ? current
    : current
        .filter(({ id }) => !removed.has(id))
        .map((requirement) => ({ ...requirement, ...renamed.get(requirement.id) }))
        .map((requirement) => own.get(requirement.id) ?? requirement)
  const known = new Set([
    ...kept.map(({ id }) => id),
    ...[...renamed.values()].flatMap(({ id }) => (delta.begun ? [] : id)),
  ])
  return [...kept, ...delta.requirements.filter(({ id }) => !known.has(id))]
}

function editsIn({ scope, markdown }: Delta): {
  removed: Set<string>
  renamed: Map<string, { id: string; label: string }>
} {
  const removed = new Set<string>()
  const renamed = new Map<string, { id: string; label: string }>()
  let section = ''
  let from = ''
  for (const line of proseLines(markdown)) {
    section = /^## +\W*(\w+)/.exec(line)?.[1]?.toUpperCase() ?? section
    const [, side, title] = NAMED.exec(line.trim()) ?? []
    if (title === undefined) continue
    const label = splitLabel(title.trim()).label ?? title.trim()
    const id = `${scope}/${nameOf(label)}`
    if (section === 'REMOVED') removed.add(id)
    else if (side?.toUpperCase() === 'FROM') from = id
    else if (side !== undefined) renamed.set(from, { id, label })
  }
  return { removed, renamed }
}
