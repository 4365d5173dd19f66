import type { SyntaxNode } from './parse.js'

/**
 * The leaves that start at these offsets, which must be in order. Each one remembers its parent. The parser would
 * search from the root for every parent, which takes quadratic time on deeply nested code.
 */
export function leavesAt(root: SyntaxNode, offsets: readonly number[]): SyntaxNode[] {
  const cursor = root.walk()
  const path = [root]
  const leaves: SyntaxNode[] = []
  const enter = (): void => void path.push(Object.defineProperty(cursor.currentNode, 'parent', { value: path.at(-1) }))
  const skipTo = (offset: number): boolean => {
    while (cursor.endIndex <= offset) if (!cursor.gotoNextSibling()) return false
    return true
  }
  try {
    for (const offset of offsets) {
      while (path.length > 1 && cursor.endIndex <= offset) {
        path.pop()
        if (skipTo(offset)) enter()
        else cursor.gotoParent()
      }
      while (cursor.gotoFirstChild()) {
        skipTo(offset)
        enter()
      }
      leaves.push(path.at(-1) ?? root)
    }
  } finally {
    cursor.delete()
  }
  return leaves
}
