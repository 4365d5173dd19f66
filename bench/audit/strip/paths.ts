import type { SyntaxNode } from '../../syntax/index.js'

/** Returns a function that takes `step` from a node until it gives null. It remembers, so no path is walked twice. */
export function endOfPath(step: (node: SyntaxNode) => SyntaxNode | null): (start: SyntaxNode) => SyntaxNode {
  const ends = new Map<number, SyntaxNode>()
  return (start) => {
    const passed: number[] = []
    let end = start
    for (let node: SyntaxNode | null = start; node; node = ends.has(node.id) ? null : step(node)) {
      passed.push(node.id)
      end = ends.get(node.id) ?? node
    }
    for (const id of passed) ends.set(id, end)
    return end
  }
}
