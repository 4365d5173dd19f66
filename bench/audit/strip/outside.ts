import type { SyntaxNode, SyntaxTree } from '../../syntax/index.js'
import { endOfPath } from './paths.js'

const IMPORTS = ['import_statement', 'import_from_statement', 'use_declaration', 'import_declaration', 'import_spec']
const OWN_IMPORT = /^from \.|^(?:pub )?use (?:crate|super|self)\b|['"](?:\.|[@~#]\/)/
const BINDINGS = ['variable_declarator', 'assignment', 'let_declaration', 'short_var_declaration']
const INNER_FIELDS = ['object', 'operand', 'value', 'argument', 'path', 'scope', 'package', 'function', 'constructor']

/** Built-ins that hand back the project's own data, whose fields are the project's to name. */
const PASS_THROUGH =
  /^(?:JSON\.parse|json\.loads?|(?:Object|Array|Promise|copy|Objects)\.\w+|(?:await )?(?:structuredClone|sorted|list|dict|set|tuple|min|max|next|reversed|append|make|new (?:Map|Set)|Some|Ok))\b/

/** The names that a file takes from outside its project, and the variables that hold what those return. */
export interface Outside {
  imported: Set<string>
  /** Whether this expression is such a name or variable, or is reached from one. */
  owns: (expression: SyntaxNode | null) => boolean
}

/** `modules` are the names of the project's own files and folders. */
export function outsideOf(
  tree: SyntaxTree,
  isBuiltin: (node: SyntaxNode) => boolean,
  modules: ReadonlySet<string>,
): Outside {
  const imported = new Set(importsIn(tree).flatMap((node) => (isOwn(node, tree, modules) ? [] : boundBy(node))))
  const holders = new Set<string>()
  const rootOf = endOfPath(innerOf)
  const owns = (expression: SyntaxNode | null): boolean => {
    if (!expression || PASS_THROUGH.test(openingOf(expression, tree.source))) return false
    const root = rootOf(expression)
    return imported.has(root.text) || holders.has(root.text) || isBuiltin(root)
  }
  for (const binding of tree.root.descendantsOfType(BINDINGS)) {
    const { target, value } = sidesOf(binding)
    if (target?.type === 'identifier' && owns(value) && !value?.text.startsWith('require(')) holders.add(target.text)
  }
  return { imported, owns }
}

export function sidesOf(binding: SyntaxNode): { target: SyntaxNode | null; value: SyntaxNode | null } {
  const side = (...fields: string[]): SyntaxNode | null => {
    const node = fields.map((field) => binding.childForFieldName(field)).find(Boolean) ?? null
    return node?.type === 'expression_list' ? node.firstNamedChild : node
  }
  return { target: side('name', 'left', 'pattern'), value: side('value', 'right') }
}

/** The first few characters, without the cost of a long node's text. */
export function openingOf({ startIndex, endIndex }: SyntaxNode, source: string): string {
  return source.slice(startIndex, Math.min(endIndex, startIndex + 40))
}

/** One link nearer to the name that a chain such as `a.b().c` starts from. */
function innerOf(expression: SyntaxNode): SyntaxNode | null {
  const wraps = /^(?:await|await_expression|try_expression|parenthesized_expression)$/.test(expression.type)
  if (wraps) return expression.firstNamedChild
  return INNER_FIELDS.map((field) => expression.childForFieldName(field)).find(Boolean) ?? null
}

function importsIn({ root, language }: SyntaxTree): SyntaxNode[] {
  const required = root
    .descendantsOfType('variable_declarator')
    .filter((node) => node.childForFieldName('value')?.text.startsWith('require('))
  const statements = root.descendantsOfType(IMPORTS).filter(({ type }) => language !== 'go' || type === 'import_spec')
  return [...statements, ...required]
}

function isOwn({ text }: SyntaxNode, { language }: SyntaxTree, modules: ReadonlySet<string>): boolean {
  if (OWN_IMPORT.test(text)) return true
  const words = text.match(/\w+/g) ?? []
  if (language === 'python' || language === 'rust') return modules.has(words[1] ?? '')
  if (language === 'java') return !/^javax?$/.test(words[1] ?? '') && modules.has(words.at(-1) ?? '')
  return language === 'go' && text.includes('.') && modules.has(words.at(-1) ?? '')
}

function boundBy(statement: SyntaxNode): string[] {
  const names = statement.descendantsOfType([
    'identifier',
    'package_identifier',
    'shorthand_property_identifier_pattern',
  ])
  const goPackage = statement.type === 'import_spec' ? (statement.text.match(/\w+(?=(?:\/v\d+)?"$)/) ?? []) : []
  return [...names.map(({ text }) => text), ...goPackage]
}
