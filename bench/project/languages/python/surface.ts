import { basename } from 'node:path'
import type { SyntaxNode } from '../../../syntax/index.js'
import { VALUE, type Binding, type ModuleSurface, type Parameter } from '../surface.js'
import { fieldsOf } from './fields.js'

const COMPOUND = /^(?:block|(?:if|try|with)_statement|(?:elif|else|except|finally)_clause)$/
/** Names that a module makes for its own use, whatever they are called. */
const OWN_USE = /^(?:\w+\.)?(?:TypeVar|TypeVarTuple|ParamSpec|getLogger)\(/
const LITERAL_TYPE = /^(?:integer|float|string|true|false)$/

/** `__all__` decides. Without it, what the module defines is public, and in `__init__.py` what it imports as well. */
export function pythonSurface(path: string, root: SyntaxNode): ModuleSurface {
  const statements = statementsOf(root)
  const locals = bindingsOf(statements)
  const listed = listedNames(statements)
  const isPackage = basename(path).startsWith('__init__.')
  const ownPackage = new Set(path.split('/').slice(0, -1))
  const isOffered = (binding: Binding): boolean =>
    binding.kind !== 'alias' ||
    binding.from === undefined ||
    (isPackage && (binding.from.startsWith('.') || ownPackage.has(binding.from.split('.', 1)[0] ?? '')))
  const own = new Set(
    statements.filter((node) => OWN_USE.test(field(node, 'right'))).map((node) => field(node, 'left')),
  )
  const defined = [...locals].filter(([name, binding]) => !name.startsWith('_') && !own.has(name) && isOffered(binding))
  const names = listed?.whole ? listed.names : [...defined.map(([name]) => name), ...(listed?.names ?? [])]
  return {
    locals,
    exports: new Map(names.map((name) => [name, { kind: 'alias', name }])),
    stars: statements
      .filter((node) => node.type === 'import_from_statement' && node.lastNamedChild?.type === 'wildcard_import')
      .map((node) => field(node, 'module_name')),
    listed: listed?.whole ?? false,
  }
}

/** The statements that run on import, with those under `if` and `try`. */
function statementsOf(node: SyntaxNode | null): SyntaxNode[] {
  return (node?.namedChildren ?? []).flatMap((child) => {
    if (child.type === 'if_statement' && field(child, 'condition').includes('__main__')) return []
    if (COMPOUND.test(child.type)) return statementsOf(child)
    return child.type === 'expression_statement' ? (child.firstNamedChild ?? []) : child
  })
}

function bindingsOf(statements: SyntaxNode[]): Map<string, Binding> {
  const bindings = new Map<string, Binding>()
  for (const [name, binding] of statements.flatMap(boundBy)) {
    // `f = wrap(f)`, or an import of a faster twin, says less about a name than its definition did.
    const defined = /^(?:function|class)$/.test(bindings.get(name)?.kind ?? '')
    // Of two assignments, as under `if` and `else`, either may be the one that holds.
    const now = bindings.has(name) && binding.kind === 'value' && binding.literal !== undefined ? VALUE : binding
    if (!defined || now.kind === 'function' || now.kind === 'class') bindings.set(name, now)
  }
  return bindings
}

function boundBy(node: SyntaxNode): [string, Binding][] {
  switch (node.type) {
    case 'decorated_definition': {
      const definition = node.childForFieldName('definition')
      if (!definition) return []
      const decorators = node.namedChildren.filter(({ type }) => type === 'decorator').map(({ text }) => text)
      const isProperty = decorators.some((text) => /(?:property|\.setter|\.deleter)$/.test(text))
      if (isProperty) return [[field(definition, 'name'), { kind: 'value', isData: true }]]
      return decorators.includes('@staticmethod') ? [functionOf(definition, false)] : boundBy(definition)
    }
    case 'function_definition':
      return [functionOf(node, isInClass(node))]
    case 'class_definition':
      return [[field(node, 'name'), classOf(node)]]
    case 'assignment':
      return assignedBy(node)
    case 'import_from_statement':
    case 'import_statement':
      return node.childrenForFieldName('name').map((imported) => importedBy(node, imported))
    default:
      return []
  }
}

function isInClass(node: SyntaxNode): boolean {
  let scope = node.parent
  while (scope && scope.type !== 'class_definition') scope = scope.parent
  return scope !== null
}

function assignedBy(node: SyntaxNode): [string, Binding][] {
  const left = node.childForFieldName('left')
  const right = node.childForFieldName('right')
  const further = right?.type === 'assignment' ? assignedBy(right) : []
  if (left?.type === 'identifier') {
    const isAlias = right?.type === 'identifier' && right.text !== left.text
    const isLiteral = right !== null && LITERAL_TYPE.test(right.type)
    const value: Binding = isLiteral ? { kind: 'value', literal: right.text } : VALUE
    return [[left.text, isAlias ? { kind: 'alias', name: right.text } : value], ...further]
  }
  const names = left?.type.includes('pattern') ? left.namedChildren.filter(({ type }) => type === 'identifier') : []
  return [...names.map(({ text }): [string, Binding] => [text, VALUE]), ...further]
}

function importedBy(statement: SyntaxNode, imported: SyntaxNode): [string, Binding] {
  const name = field(imported, 'name') || imported.text
  const local = field(imported, 'alias') || name
  return [local, { kind: 'alias', name, from: field(statement, 'module_name') }]
}

function classOf(node: SyntaxNode): Binding {
  const statements = statementsOf(node.childForFieldName('body'))
  const members = [...attributesOf(statements), ...bindingsOf(statements)].filter(
    ([name, { kind }]) => !name.startsWith('_') || (name.endsWith('__') && kind === 'function'),
  )
  const bases =
    node
      .childForFieldName('superclasses')
      ?.namedChildren.filter(({ type }) => /^(?:identifier|attribute|subscript)$/.test(type))
      .map(({ text }) => text.split('[', 1)[0] ?? '') ?? []
  return { kind: 'class', members: new Map(members), bases, fields: fieldsOf(node, statements, bases) }
}

/** What the methods assign to `self`. The constructor's come last, and so stand. */
function attributesOf(statements: SyntaxNode[]): [string, Binding][] {
  const assigned = (methods: SyntaxNode[], binding: Binding): [string, Binding][] =>
    methods
      .flatMap((method) => method.descendantsOfType('assignment'))
      .flatMap((node) => [...field(node, 'left').matchAll(/\bself\.(\w+)(?=\s*(?:[,)]|$))/g)])
      .map(([, name = '']) => [name, binding])
  const constructors = statements.filter((node) => field(node, 'name') === '__init__')
  return [...assigned(statements, { kind: 'value', isIncidental: true }), ...assigned(constructors, VALUE)]
}

function functionOf(node: SyntaxNode, takesSelf: boolean): [string, Binding] {
  const name = field(node, 'name')
  const parameters = parametersOf(node.childForFieldName('parameters')?.namedChildren ?? [])
  const passed = takesSelf && parameters[0]?.kind !== 'rest' ? parameters.slice(1) : parameters
  // Python itself calls `__eq__` and its kin, by position.
  const byPosition = /^__(?!init__|new__|call__).+__$/.test(name)
  const asCalled = (parameter: Parameter): Parameter =>
    byPosition && parameter.kind === 'either' ? { ...parameter, kind: 'positional' } : parameter
  return [name, { kind: 'function', parameters: passed.map(asCalled) }]
}

function parametersOf(nodes: SyntaxNode[]): Parameter[] {
  const texts = nodes.map(({ text }) => text)
  const slash = texts.indexOf('/')
  const star = texts.findIndex((text) => /^\*(?!\*)/.test(text))
  return nodes.flatMap((node, index): Parameter[] => {
    const [, stars, name] = /^(\**)\s*([\p{ID_Continue}]+)/u.exec(texts[index] ?? '') ?? []
    if (name === undefined) return []
    if (stars) return [{ name, kind: stars === '*' ? 'rest' : 'keywords' }]
    const kind = index < slash ? 'positional' : star >= 0 && index > star ? 'keyword' : 'either'
    const value = field(node, 'value')
    return [{ name, kind, ...(value !== '' && { default: value }) }]
  })
}

/** `whole` is false when some of the list is computed, as in `__all__ = a.__all__ + ['b']`. */
function listedNames(statements: SyntaxNode[]): { names: string[]; whole: boolean } | undefined {
  const values = statements.flatMap((node) => {
    if (field(node, 'left') === '__all__') return node.childForFieldName('right') ?? []
    const extendsList = node.type === 'call' && /^__all__\.(?:extend|append)$/.test(field(node, 'function'))
    return extendsList ? (node.childForFieldName('arguments') ?? []) : []
  })
  if (values.length === 0) return undefined
  const strings = values.flatMap((value) => value.descendantsOfType('string_content'))
  return {
    names: strings.flatMap(({ text }) => text.split(/\s+/)).filter((name) => /^\p{ID_Continue}+$/u.test(name)),
    whole: values.every((value) => value.descendantsOfType('identifier').length === 0),
  }
}

function field(node: SyntaxNode, name: string): string {
  return node.childForFieldName(name)?.text ?? ''
}
