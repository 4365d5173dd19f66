import { z } from 'zod'
import { definitionNodesIn, type Language, type SyntaxNode, type SyntaxTree } from '../../syntax/index.js'

export const functionSchema = z.object({ path: z.string(), name: z.string(), line: z.int(), complexity: z.int() })
export type MeasuredFunction = z.infer<typeof functionSchema>

// Each of these keywords and operators is one decision wherever it stands, comprehensions and guards included.
const PYTHON_DECISIONS = ['if', 'elif', 'for', 'while', 'except', 'except*', 'and', 'or', 'case_clause']
const SCRIPT_DECISIONS = [
  ['if_statement', 'for_statement', 'for_in_statement', 'while_statement', 'do_statement'],
  ['switch_case', 'catch_clause', 'ternary_expression', '&&', '||', '??', '&&=', '||=', '??='],
].flat()
const BRANCHES = ['if_statement', 'for_statement', 'while_statement', 'do_statement', 'catch_clause', '&&', '||']
const DECISIONS: Partial<Record<Language, string[]>> = {
  go: ['if_statement', 'for_statement', 'expression_case', 'type_case', 'communication_case', '&&', '||'],
  rust: ['if_expression', 'for_expression', 'while_expression', 'loop_expression', 'match_arm', '&&', '||'],
  java: [...BRANCHES, 'enhanced_for_statement', 'case', 'ternary_expression'],
  cpp: [...BRANCHES, 'for_range_loop', 'case', 'conditional_expression'],
}

/** The stretch of source whose decisions count for a function. */
interface Span {
  start: number
  end: number
  measured: MeasuredFunction
}

interface Outline {
  functions: Span[]
  /** Where each decision starts, in source order. */
  decisions: number[]
}

/** Each function's cyclomatic complexity. A decision counts for the innermost function that holds it. */
export function complexityIn(path: string, tree: SyntaxTree): MeasuredFunction[] {
  const { functions, decisions } = tree.language === 'python' ? pythonOutline(path, tree) : outlineOf(path, tree)
  const waiting = functions.toReversed()
  const open: Span[] = []
  for (const place of decisions) {
    for (let next = waiting.at(-1); next && next.start <= place; next = waiting.at(-1)) {
      open.push(next)
      waiting.pop()
    }
    while ((open.at(-1)?.end ?? Infinity) <= place) open.pop()
    const owner = open.at(-1)
    if (owner) owner.measured.complexity++
  }
  return functions.map(({ measured }) => measured)
}

function outlineOf(path: string, tree: SyntaxTree): Outline {
  const functions = definitionNodesIn(tree)
    .filter(({ definition: { kind } }) => kind === 'function' || kind === 'method')
    .map(({ definition: { name, parent }, node }) => spanOf(path, [parent, name ?? '(anonymous)'], node, node))
  const decisions = tree.root
    .descendantsOfType(DECISIONS[tree.language] ?? SCRIPT_DECISIONS)
    // In C++, `T&& x` is a reference.
    .filter((node) => tree.language !== 'cpp' || node.type !== '&&' || node.parent?.type === 'binary_expression')
  return { functions, decisions: decisions.map(({ startIndex }) => startIndex) }
}

/** One walk finds all, which halves the time that `definitionNodesIn` and a second walk would take. */
function pythonOutline(path: string, { root }: SyntaxTree): Outline {
  const outline: Outline = { functions: [], decisions: [] }
  const around: { name: string; end: number }[] = []
  for (const node of root.descendantsOfType([...PYTHON_DECISIONS, 'function_definition', 'class_definition'])) {
    const { type, startIndex } = node
    if (!type.endsWith('_definition')) {
      outline.decisions.push(startIndex)
      continue
    }
    while ((around.at(-1)?.end ?? Infinity) <= startIndex) around.pop()
    const name = node.childForFieldName('name')?.text ?? ''
    // A default value is worked out once, outside the function, so only the body counts.
    const body = type === 'function_definition' ? node.childForFieldName('body') : null
    if (body) outline.functions.push(spanOf(path, [around.at(-1)?.name ?? null, name], node, body))
    around.push({ name, end: node.endIndex })
  }
  return outline
}

function spanOf(path: string, names: (string | null)[], node: SyntaxNode, counted: SyntaxNode): Span {
  const name = names.filter((part) => part !== null).join('.')
  const measured = { path, name, line: node.startPosition.row + 1, complexity: 1 }
  return { start: counted.startIndex, end: counted.endIndex, measured }
}
