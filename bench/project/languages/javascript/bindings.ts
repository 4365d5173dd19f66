import type { SyntaxNode } from '../../../syntax/index.js'
import { VALUE, type Binding } from '../surface.js'
import { declaredShapeOf, signatureOf } from './types.js'

const FUNCTION =
  /^(?:arrow_function|(?:generator_)?function(?:_declaration|_expression|_signature)?|(?:abstract_)?method_(?:definition|signature))$/

/** An identifier's text, or a string's without its quotes. */
export function nameOf(node: SyntaxNode | null | undefined): string {
  return node?.type === 'string' ? node.text.slice(1, -1) : (node?.text ?? '')
}

/** The module that `require('…')` names. */
export function requiredBy(node: SyntaxNode | null | undefined): string | undefined {
  if (node?.type !== 'call_expression' || node.childForFieldName('function')?.text !== 'require') return undefined
  return nameOf(node.childForFieldName('arguments')?.firstNamedChild)
}

/** The names that a top-level declaration binds. */
export function declaredBy(node: SyntaxNode): [string, Binding][] {
  if (/^(?:lexical|variable|ambient)_declaration$/.test(node.type)) return node.namedChildren.flatMap(declaredBy)
  const name = node.childForFieldName('name')
  if (!name) return []
  if (node.type !== 'variable_declarator') return [[nameOf(name), bindingOf(node)]]
  const value = node.childForFieldName('value')
  const constant = node.parent?.firstChild?.type === 'const' ? constantOf(value) : undefined
  if (name.type === 'identifier') return [[name.text, constant ?? bindingOf(value)]]
  const from = requiredBy(value)
  return name
    .descendantsOfType(['shorthand_property_identifier_pattern', 'identifier'])
    .map(({ text }) => [text, from === undefined ? VALUE : { kind: 'alias', name: text, from }])
}

/** A number, a boolean or a string without escapes, spelled in one way. */
export function constantOf(node: SyntaxNode | null): Binding | undefined {
  const text = node?.text ?? ''
  if (/^(?:true|false)$/.test(text)) return { kind: 'value', literal: text }
  if (node?.type === 'string')
    return /[\\'"]/.test(nameOf(node)) ? undefined : { kind: 'value', literal: `"${nameOf(node)}"` }
  const number = /^-?\.?\d/.test(text) ? Number(text.replaceAll('_', '')) : NaN
  return Number.isNaN(number) ? undefined : { kind: 'value', literal: String(number) }
}

export function bindingOf(node: SyntaxNode | null | undefined): Binding {
  const from = requiredBy(node)
  if (from !== undefined) return { kind: 'alias', name: 'default', from }
  switch (node?.type) {
    case 'identifier':
    case 'shorthand_property_identifier':
      return { kind: 'alias', name: node.text }
    case 'class':
    case 'class_declaration':
    case 'abstract_class_declaration':
    case 'enum_declaration':
      return { kind: 'class', members: membersOf(node.childForFieldName('body')), bases: basesOf(node) }
    case 'object':
      return { kind: 'class', members: membersOf(node), bases: spreadsOf(node).map(({ text }) => text) }
    case 'interface_declaration':
    case 'type_alias_declaration': {
      const shape = declaredShapeOf(node)
      return shape ? { kind: 'type', shape } : VALUE
    }
    case 'as_expression':
    case 'satisfies_expression':
    case 'parenthesized_expression':
      return bindingOf(node.firstNamedChild)
    default:
      return node && FUNCTION.test(node.type) ? { kind: 'typed-function', signatures: [signatureOf(node)] } : VALUE
  }
}

/** The binding of a name that is declared again: an overload adds to its function, and a value outranks its type. */
export function merged(earlier: Binding | undefined, later: Binding): Binding {
  if (earlier?.kind === 'typed-function' && later.kind === 'typed-function')
    return { ...later, signatures: [...earlier.signatures, ...later.signatures] }
  return earlier && (earlier.kind === 'class' || later.kind === 'type') ? earlier : later
}

/** What an object literal spreads into itself. */
export function spreadsOf(object: SyntaxNode): SyntaxNode[] {
  return object.namedChildren.flatMap((child) => (child.type === 'spread_element' ? (child.firstNamedChild ?? []) : []))
}

/** The public members of a class body, an enum or an object literal. */
function membersOf(body: SyntaxNode | null): Map<string, Binding> {
  const members = (body?.namedChildren ?? []).flatMap((member): [string, Binding][] => {
    const key = member.type.endsWith('property_identifier')
      ? member
      : (member.childForFieldName('name') ?? member.childForFieldName('key') ?? member.childForFieldName('property'))
    const name = nameOf(key)
    const hidden = member.children.some(({ type, text }) => type === 'accessibility_modifier' && text === 'private')
    if (hidden || /^(?:$|[#_])/.test(name)) return []
    if (member.children.some(({ type }) => type === 'get' || type === 'set')) return [[name, VALUE]]
    const value = member.childForFieldName('value') ?? member
    return [[name, value.type === 'object' ? VALUE : bindingOf(value)]]
  })
  const byName = new Map<string, Binding>()
  for (const [name, binding] of members) byName.set(name, merged(byName.get(name), binding))
  return byName
}

function basesOf(node: SyntaxNode): string[] {
  const heritage = node.namedChildren.find(({ type }) => type === 'class_heritage')
  return /^extends\s+([\w$.]+)/.exec(heritage?.text ?? '')?.slice(1) ?? []
}
