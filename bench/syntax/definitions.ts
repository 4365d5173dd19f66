import { BINDING_FIELDS, DEFINITION_TYPES, WRAPPER_TYPES, type DefinitionKind } from './definition-types.js'
import type { SyntaxNode, SyntaxTree } from './parse.js'
import { rangeOf, type Range } from './range.js'

/** The range takes in `export`, decorators and the `const name =` before a function. */
export interface Definition extends Range {
  /** Null for a callback or any other function that nothing names. */
  name: string | null
  kind: DefinitionKind
  /** The text before the body, on one line. */
  signature: string
  /** The name of the nearest named definition around this one. */
  parent: string | null
  /** How many definitions lie around this one. */
  depth: number
}

const LONGEST_SIGNATURE = 300

/** Functions at any depth, classes, types, modules and top-level variables, in source order. */
export function definitionsIn(tree: SyntaxTree): Definition[] {
  return definitionNodesIn(tree).map(({ definition }) => definition)
}

/** Functions and methods, nameless ones included. */
export function functionsIn(tree: SyntaxTree): Definition[] {
  return definitionsIn(tree).filter(({ kind }) => kind === 'function' || kind === 'method')
}

/** Each definition with its own node (the function, not its `export`), for callers that look inside. */
export function definitionNodesIn(tree: SyntaxTree): { definition: Definition; node: SyntaxNode }[] {
  const types = DEFINITION_TYPES[tree.language]
  const found: { definition: Definition; node: SyntaxNode }[] = []
  const around: Definition[] = []
  for (const node of tree.root.descendantsOfType(Object.keys(types))) {
    while ((around.at(-1)?.end ?? Infinity) <= node.startIndex) around.pop()
    const kind = types[node.type]
    if (kind === undefined || !node.isNamed || (kind === 'variable' && around.length > 0)) continue
    const definition = define(tree, node, kind, around)
    if (!definition) continue
    found.push({ definition, node })
    if (kind !== 'variable') around.push(definition)
  }
  return found
}

function define(tree: SyntaxTree, node: SyntaxNode, kind: DefinitionKind, around: Definition[]): Definition | null {
  const body = node.childForFieldName('body')
  // In C, `struct point p` mentions a struct without defining it.
  if (!body && node.type.endsWith('_specifier')) return null
  const binding = kind === 'variable' ? null : bindingOf(node)
  const whole = withWrappers(binding ?? node)
  if (kind === 'variable' && !isPlainGlobal(tree, node, whole)) return null
  const range = rangeOf(whole)
  const head = whole.type === 'decorated_definition' ? node.startIndex : range.start
  return {
    ...range,
    name: (binding && boundName(binding)) ?? ownName(node),
    kind: kind === 'function' && around.at(-1)?.kind === 'class' ? 'method' : kind,
    signature: signatureOf(tree.source.slice(head, body?.startIndex ?? range.end), body !== null),
    parent: around.findLast(({ name }) => name !== null)?.name ?? null,
    depth: around.length,
  }
}

function bindingOf(node: SyntaxNode): SyntaxNode | null {
  const { parent } = node
  return parent && parent.type in BINDING_FIELDS ? parent : null
}

function boundName(binding: SyntaxNode): string | null {
  const target = binding.childForFieldName(BINDING_FIELDS[binding.type] ?? 'name')
  if (!target || target.text === 'module.exports') return null
  const last = target.childForFieldName('property') ?? target.childForFieldName('attribute') ?? target
  return last.type === 'string' ? last.text.slice(1, -1) : last.text
}

function ownName(node: SyntaxNode): string | null {
  const name = node.childForFieldName('name') ?? node.childForFieldName('left')
  if (name) return name.text
  if (node.type === 'impl_item') return node.childForFieldName('type')?.text.split('<', 1)[0] ?? null
  return node.type === 'lambda_expression' ? null : declaredName(node.childForFieldName('declarator'))
}

/** In C, the name is nested inside pointers, parameter lists and scopes. */
function declaredName(declarator: SyntaxNode | null): string | null {
  if (!declarator) return null
  if (declarator.type === 'qualified_identifier') return declaredName(declarator.childForFieldName('name'))
  if (!declarator.type.endsWith('_declarator')) return declarator.text
  return declaredName(declarator.childForFieldName('declarator') ?? declarator.lastNamedChild)
}

function withWrappers(node: SyntaxNode): SyntaxNode {
  const { parent } = node
  if (!parent || !WRAPPER_TYPES.has(parent.type)) return node
  const shared = parent.namedChildren.some((child) => child.type === node.type && child.id !== node.id)
  return shared ? node : withWrappers(parent)
}

/** A top-level name whose value is neither a definition in its own right nor an import. */
function isPlainGlobal({ root, language }: SyntaxTree, node: SyntaxNode, whole: SyntaxNode): boolean {
  let scope = whole.parent
  while (scope && (WRAPPER_TYPES.has(scope.type) || scope.type === 'var_spec_list')) scope = scope.parent
  const name = node.childForFieldName('name') ?? node.childForFieldName('left')
  if (scope?.id !== root.id || name?.type !== 'identifier') return false
  const value = node.childForFieldName('value') ?? node.childForFieldName('right')
  if (!value) return true
  const valueKind = DEFINITION_TYPES[language][value.type] ?? 'variable'
  return valueKind === 'variable' && value.childForFieldName('function')?.text !== 'require'
}

function signatureOf(text: string, endsAtBody: boolean): string {
  const start = text.slice(0, 4 * LONGEST_SIGNATURE)
  const head = endsAtBody ? start.replace(/\n\s*#.*/g, '') : (start.split('\n', 1)[0] ?? '')
  const line = head.replace(/\s+/g, ' ').replace(/ ?[:{;]? ?$/, '')
  return line.length > LONGEST_SIGNATURE ? `${line.slice(0, LONGEST_SIGNATURE)}…` : line
}
