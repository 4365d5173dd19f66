// A function in which only local names changed does what it did, so none of it has to run.
import { textOutsideChildren } from '../../project/index.js'
import { definitionNodesIn, languageOf, withTree, type SyntaxNode } from '../../syntax/index.js'
import type { Outlines, Unit } from './outline.js'

/** A node, and the way down to it. The parser's own `parent` searches from the root each time. */
interface Place {
  node: SyntaxNode
  field: string | null
  parent: Place | undefined
}

const READS_NAMES = /\b(?:eval|exec|locals|vars|dir)\(|\bwith \(|= *[!:}]/
const PATTERN = /^(?:(?:array|object|rest|tuple|list|list_splat)_pattern|pattern_list|as_pattern_target)$/
const PART_OF_PATTERN = /^(?:pair_pattern value|assignment_pattern left|(?:required|optional)_parameter pattern)$/
const NO_VARIABLE = /^(?:attribute attribute|keyword_argument name)$/
const NEEDLESS_COMMA = /^(?:formal_parameters|arguments|object)$/
/** Other code can see a name that stands directly in one of these. */
const SHOWS_NAMES =
  /^(?:(?:lambda_)?parameters|(?:typed_)?(?:default_)?parameter|(?:global|nonlocal)_statement|dotted_name|jsx_\w+_element)$/

/** The function's code with a number for each local name: `(a) => a + b` and `(x) => x + b` are both `(0) => 0 + b`. */
export async function shapesOf(path: string, outlines: Outlines): Promise<Map<Unit, string>> {
  const [language, text, outline] = [languageOf(path), outlines.textOf(path), await outlines.of(path)]
  if (!language || text === undefined || !outline) return new Map()
  return withTree(language, text, (tree) => {
    const shapes = new Map<Unit, string>()
    for (const { node, definition } of definitionNodesIn(tree)) {
      const unit = outline.units.find(({ entry, kind }) => entry === node.startIndex && kind === definition.kind)
      if (unit && /^(?:function|method)$/.test(unit.kind) && !READS_NAMES.test(unit.text))
        shapes.set(unit, unit.modifiers + shapeOf(node, language === 'python'))
    }
    return shapes
  })
}

function shapeOf(root: SyntaxNode, isPython: boolean): string {
  const parts: (string | Place)[] = []
  const [scopes, shown] = [new Map<string, SyntaxNode[][]>(), new Set<string>()]
  const walk = (place: Place): void => {
    const { node, field, parent } = place
    const around = parent?.node.type ?? ''
    if (node.type === 'comment' || (node.type === ',' && NEEDLESS_COMMA.test(around))) return
    if (node.type === 'identifier' && !NO_VARIABLE.test(`${around} ${field}`)) {
      const scope = isPython ? pythonScopeOf(place) : scriptScopeOf(place)
      if (scope === 'shown' || SHOWS_NAMES.test(around)) shown.add(node.text)
      else if (scope) scopes.set(node.text, [...(scopes.get(node.text) ?? []), scope])
      parts.push(place)
    } else if (node.childCount === 0 || node.type === 'string_content') {
      if (node.type.startsWith('shorthand_')) shown.add(node.text)
      parts.push(node.text)
    } else {
      parts.push(`(${node.type}`, ...textOutsideChildren(node, node.type))
      for (const [at, child] of node.children.entries())
        walk({ node: child, field: node.fieldNameForChild(at), parent: place })
      parts.push(')')
    }
  }
  walk({ node: root, field: null, parent: undefined })
  for (const { node } of parts.filter((part) => typeof part !== 'string')) {
    const holds = (scope?: SyntaxNode): boolean =>
      scope !== undefined && scope.startIndex <= node.startIndex && node.endIndex <= scope.endIndex
    if (!scopes.get(node.text)?.some(([scope, hole]) => holds(scope) && !holds(hole))) shown.add(node.text)
  }
  const locals = [...scopes.keys()].filter((name) => !shown.has(name))
  const numbered = (name: string): string | number => (locals.includes(name) ? locals.indexOf(name) : name)
  return JSON.stringify(parts.map((part) => (typeof part === 'string' ? part : numbered(part.node.text))))
}

/** Where a name that is bound here holds: in the first node, but not in the second. */
type Scope = SyntaxNode[] | 'shown' | undefined

/** The whole pattern around a name, as `[a, { b: name }]`. */
function patternAround(place: Place): Place {
  const { parent, field } = place
  const isPart = parent && (PATTERN.test(parent.node.type) || PART_OF_PATTERN.test(`${parent.node.type} ${field}`))
  return isPart ? patternAround(parent) : place
}

function scriptScopeOf(place: Place): Scope {
  const { node, parent, field } = patternAround(place)
  if (!parent) return undefined
  const { type } = parent.node
  // `constructor(private size)` also makes a field.
  if (type === 'formal_parameters')
    return /^(?:private|protected|public|readonly|override)\s|^@/.test(node.text)
      ? 'shown'
      : parent.parent && [parent.parent.node]
  if (
    field === 'parameter' ||
    (field === 'left' && type === 'for_in_statement' && parent.node.childForFieldName('kind'))
  )
    return [parent.node]
  const block = type === 'variable_declarator' && field === 'name' ? parent.parent?.parent : undefined
  return block && [block.node]
}

function pythonScopeOf(place: Place): Scope {
  const { parent, field } = patternAround(place)
  if (parent?.node.type.endsWith('splat_pattern') || /parameters?$/.test(parent?.node.type ?? '')) return 'shown'
  if (!parent || !(field === 'left' || field === 'alias')) return undefined
  if (parent.node.type === 'for_in_clause' && parent.parent) {
    const first = parent.parent.node.namedChildren.find(({ type }) => type === 'for_in_clause')
    return [parent.parent.node, ...(first?.childrenForFieldName('right') ?? [])]
  }
  if (!/^(?:assignment|for_statement|as_pattern)$/.test(parent.node.type)) return undefined
  let home: Place | undefined = parent
  while (home && !home.node.type.endsWith('_definition')) home = home.parent
  return home?.node.type === 'function_definition' ? home.node.childrenForFieldName('body') : 'shown'
}
