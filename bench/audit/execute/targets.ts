import { definitionsIn, languageOf, withTree, type Definition } from '../../syntax/index.js'
import { holds } from '../inventory/regions.js'
import type { Place } from '../result.js'
import type { SourceFile } from '../strip/strip.js'

export type Runtime = 'JavaScript' | 'Python'

/** A function, or a `Class.method`, that lies wholly inside a region. */
export interface Target extends Place {
  name: string
}

export function runtimeOf(file: string): Runtime | null {
  const language = languageOf(file)
  if (language === 'python') return 'Python'
  return language === 'javascript' || language === 'typescript' || language === 'tsx' ? 'JavaScript' : null
}

export async function targetsIn({ file, source, regions }: SourceFile): Promise<Target[]> {
  const language = languageOf(file)
  if (!language) return []
  const definitions = await withTree(language, source, definitionsIn)
  return definitions.flatMap((definition) => {
    const { startLine, endLine } = definition
    const name = callableName(definition)
    const inside = regions.some((region) => holds(region, definition))
    return inside && name !== null && /^[\w$]+(?:\.[\w$]+)?$/.test(name) ? [{ name, file, startLine, endLine }] : []
  })
}

function callableName({ kind, name, depth, parent, signature }: Definition): string | null {
  if (kind === 'function' && depth === 0)
    return name ?? (/^(?:export default|module\.exports\b)/.test(signature) ? 'default' : null)
  const plainMethod =
    kind === 'method' && depth === 1 && parent !== null && !/^(?:constructor|__\w+__)$/.test(name ?? '')
  return plainMethod ? `${parent}.${name}` : null
}
