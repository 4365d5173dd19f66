import { spanOf, type Span, type SyntaxNode, type SyntaxTree } from '../../syntax/index.js'
import { groupBy } from '../../text/index.js'
import { endOfPath } from './paths.js'
import { overlapTest } from './tokens.js'

const FUNCTION =
  /^(?:(?:generator_)?function(?:_declaration|_definition|_expression|_item)?|arrow_function|lambda(?:_expression)?|closure_expression|func_literal|(?:method|constructor)_(?:definition|declaration)|\w+_comprehension|generator_expression)$/
const CLASS = /^(?:class_definition|class_declaration|impl_item|trait_item)$/
const PATTERN = /pattern(?:_list|_target)?$|^(?:expression_list|(?:pointer|reference|array)_declarator)$/
const PARAMETER_LIST = /^(?:(?:formal|lambda|closure|inferred)_)?parameters$/
const DECLARING_FIELDS = ['name', 'left', 'pattern', 'declarator', 'parameter', 'parameters', 'alias']
const DECLARING =
  /declarat(?:or|ion)$|parameter$|_definition$|_item$|^(?:assignment|for_\w+|enhanced_for_statement|range_clause|catch_clause|arrow_function|lambda_expression|named_expression|as_pattern|(?:var|const)_spec|let_condition|match_arm|function_expression|import_specifier)$/

/** Returns a test of whether one of these nodes declares a name that can be seen at an offset. */
export function declarationTest(names: SyntaxNode[], tree: SyntaxTree): (name: string, offset: number) => boolean {
  const holderOf = endOfPath((node) => (FUNCTION.test(node.type) || CLASS.test(node.type) ? null : node.parent))
  const declared = names.flatMap((node) => {
    const scope = scopeDeclaredBy(node, tree, holderOf)
    return scope ? [{ name: node.text, ...scope }] : []
  })
  const scopes = new Map([...groupBy(declared, ({ name }) => name)].map(([name, spans]) => [name, overlapTest(spans)]))
  return (name, offset) => scopes.get(name)?.({ start: offset, end: offset + 1 }) ?? false
}

/** Where the name that this node declares can be seen; null when it declares nothing, or a member of a class. */
function scopeDeclaredBy(
  name: SyntaxNode,
  { root, language }: SyntaxTree,
  holderOf: (node: SyntaxNode) => SyntaxNode,
): Span | null {
  const declaration = declarationOf(name)
  if (!declaration) return null
  const namesItself =
    declaration.childForFieldName('name')?.id === name.id && declaration.type !== 'function_expression'
  const scope = holderOf((namesItself && declaration.parent) || declaration)
  if (scope.id !== root.id) return CLASS.test(scope.type) ? null : spanOf(scope)
  // In Java and C++, a bare name outside any function may be a member.
  return language === 'java' || language === 'cpp' ? null : { start: 0, end: root.endIndex }
}

function declarationOf(name: SyntaxNode): SyntaxNode | null {
  let node = name
  while (node.parent && PATTERN.test(node.parent.type) && node.parent.type !== 'as_pattern') {
    // A default value, or the variant that a Rust pattern matches, is a use.
    if (['right', 'type'].some((field) => node.parent?.childForFieldName(field)?.id === node.id)) return null
    node = node.parent
  }
  const { parent } = node
  if (!parent) return null
  if (PARAMETER_LIST.test(parent.type) || (parent.type === 'typed_parameter' && node.type !== 'type')) return parent
  // Every bare name of a Go `var` or `const` is declared by it, and there may be thousands.
  if (node.type === 'identifier' && /^(?:var|const)_spec$/.test(parent.type)) return parent
  const fills = (field: string): boolean => parent.childrenForFieldName(field).some(({ id }) => id === node.id)
  return DECLARING.test(parent.type) && DECLARING_FIELDS.some(fills) ? parent : null
}
