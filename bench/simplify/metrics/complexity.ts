import { z } from 'zod'
import { definitionNodesIn, type SyntaxNode, type SyntaxTree } from '../../syntax/index.js'

export const functionSchema = z.object({ path: z.string(), name: z.string(), line: z.int(), complexity: z.int() })
export type MeasuredFunction = z.infer<typeof functionSchema>

// Each of these keywords and operators is one decision wherever it stands, comprehensions and guards included.
const PYTHON_DECISIONS = ['if', 'elif', 'for', 'while', 'except', 'except*', 'and', 'or', 'case_clause']
const SCRIPT_DECISIONS = [
  ['if_statement', 'for_statement', 'for_in_statement', 'while_statement', 'do_statement'],
  ['switch_case', 'catch_clause', 'ternary_expression', '&&', '||', '??', '&&=', '||=', '??='],
].flat()

interface OpenFunction {
  end: number
  measured: MeasuredFunction
}

/** Each function's cyclomatic complexity. A decision counts for the innermost function whose body holds it. */
export function complexityIn(path: string, tree: SyntaxTree): MeasuredFunction[] {
  const functions = definitionNodesIn(tree).flatMap(({ definition: { kind, name, parent }, node }) => {
    if ((kind !== 'function' && kind !== 'method') || node.type === 'lambda') return []
    const label = [parent, name ?? '(anonymous)'].filter((part) => part !== null).join('.')
    const measured = { path, name: label, line: node.startPosition.row + 1, complexity: 1 }
    return [{ start: countsFrom(tree, node), end: node.endIndex, measured }]
  })
  const waiting = functions.toSorted((a, b) => b.start - a.start)
  const open: OpenFunction[] = []
  for (const { startIndex } of tree.root.descendantsOfType(decisionsOf(tree))) {
    for (let next = waiting.at(-1); next && next.start <= startIndex; next = waiting.at(-1)) {
      open.push(next)
      waiting.pop()
    }
    while ((open.at(-1)?.end ?? Infinity) <= startIndex) open.pop()
    const owner = open.at(-1)
    if (owner) owner.measured.complexity++
  }
  return functions.map(({ measured }) => measured)
}

function decisionsOf({ language }: SyntaxTree): string[] {
  return language === 'python' ? PYTHON_DECISIONS : SCRIPT_DECISIONS
}

/** Python works out a default value once, outside the function; JavaScript does so at every call. */
function countsFrom({ language }: SyntaxTree, node: SyntaxNode): number {
  return ((language === 'python' ? node.childForFieldName('body') : null) ?? node).startIndex
}
