import type { SyntaxNode, SyntaxTree } from './parse.js'
import { rangeOf, type Range } from './range.js'

/**
 * Where the grammar could not follow the source. It also stumbles on a little valid TypeScript and on many C macros,
 * so to judge an edit, compare the count with the count before it.
 */
export function syntaxErrorsIn({ root }: SyntaxTree): Range[] {
  const errors: Range[] = []
  const pending: SyntaxNode[] = root.hasError ? [root] : []
  for (let node = pending.pop(); node; node = pending.pop()) {
    const faulty = node.isError ? [] : node.children.filter((child) => child.hasError || child.isMissing)
    if (faulty.length === 0) errors.push(rangeOf(node))
    for (const child of faulty) pending.push(child)
  }
  return errors.toSorted((a, b) => a.start - b.start)
}
