import { syntaxErrorsIn, type SyntaxNode, type SyntaxTree } from '../../syntax/index.js'

// Valid JavaScript and TypeScript that the grammar does not know, and what can stand in for it. None of it holds a decision.
const GRAMMAR_GAPS: [RegExp, string][] = [
  [/(?<=[<,/]\s{0,80})(?:in out|in|out) (?=[A-Z_$])/g, ''],
  [/\bexport type (?=\*)/g, 'export '],
  [/\bimport\(['"][^'"\n]{1,200}['"]\)/g, 'imported'],
  [/^[ \t]{1,40}#?[\w$]+(?=\n\s{0,80}[[*])/gm, '$&;'],
]

/** The same script, line for line, without the forms that the grammar wrongly takes for errors. */
export function withoutGrammarGaps(source: string): string {
  return GRAMMAR_GAPS.reduce((text, [gap, standIn]) => text.replace(gap, standIn), source)
}

/** The line of the first syntax error, if there is one. */
export function firstSyntaxError(tree: SyntaxTree): number | undefined {
  const [error] = syntaxErrorsIn(tree)
  if (error || tree.language !== 'python') return error?.startLine
  const lines = refusedByPython(tree).map((node) => node.startPosition.row + 1)
  return lines.length > 0 ? lines.reduce((a, b) => Math.min(a, b)) : undefined
}

/** The grammar lets through Python 2's statements, an empty block and a stray indent. */
function refusedByPython({ root }: SyntaxTree): SyntaxNode[] {
  const inner = root.descendantsOfType(['block', 'print_statement', 'exec_statement']).flatMap((node) => {
    // `print >> x` is still an expression.
    if (node.type !== 'block') return node.firstNamedChild?.type === 'chevron' ? [] : [node]
    const statements = statementsOf(node)
    return statements.length === 0 ? [node] : misaligned(statements)
  })
  return [...misaligned(statementsOf(root)), ...inner]
}

function statementsOf(block: SyntaxNode): SyntaxNode[] {
  return block.namedChildren.filter(({ isExtra }) => !isExtra)
}

function misaligned(statements: SyntaxNode[]): SyntaxNode[] {
  const column = statements[0]?.startPosition.column
  return statements.filter((node) => node.startPosition.column !== column && node.previousSibling?.type !== ';')
}
