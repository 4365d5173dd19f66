import type { SyntaxNode, SyntaxTree } from '../../syntax/index.js'
import { builtinsOf } from './builtins.js'
import { openingOf, sidesOf, type Outside } from './outside.js'
import { endOfPath } from './paths.js'
import type { Use } from './tokens.js'

const RESERVED = /^(?:__\w+__|self|cls|main|require)$/
const RECEIVER_FIELDS = ['object', 'operand', 'value', 'argument', 'path', 'scope', 'package']
const LITERAL_PART = /^(?:pair|object|(?:parenthesized|as|satisfies)_expression)$/
const INDEXED = /(?<![\w$])(?=([\w$]+)(?:\.\w+)?(?:\?\.)?\[)/g
const LISTED = /(?:\bin |(?:keys|entries|hasOwn|stringify|URLSearchParams)\()(?:this\.)?([\w$]+)/g

/** Returns a test of whether something outside the project, or the program's data, depends on a name's spelling. */
export function fixedTest(tree: SyntaxTree, outside: Outside): (name: SyntaxNode, role: Use['role']) => boolean {
  const keysAreData = dataKeysTest(tree, outside)
  return (node, role) => {
    const { parent, text } = node
    if (!parent || RESERVED.test(text) || isHtml(parent)) return true
    if (role === 'variable') return outside.imported.has(text)
    if (role === 'keyword') return isOutsideCall(parent.parent?.parent ?? null, tree, outside)
    const holder = role === 'shorthand' ? parent : parent.parent
    if (holder?.type === 'object_pattern') return outside.owns(holder.parent && sidesOf(holder.parent).value)
    if (holder?.type === 'object' && parent.type !== 'member_expression') return keysAreData(holder)
    const receiver = RECEIVER_FIELDS.map((field) => parent.childForFieldName(field)).find(Boolean) ?? null
    return receiver?.id !== node.id && outside.owns(receiver)
  }
}

/** In JSX, a lower-case element and its attributes are HTML's. */
function isHtml(holder: SyntaxNode): boolean {
  const element = holder.type === 'jsx_attribute' ? holder.parent : holder
  return (
    element?.type.startsWith('jsx_') === true && /^[a-z][\w-]*$/.test(element.childForFieldName('name')?.text ?? '')
  )
}

function isOutsideCall(call: SyntaxNode | null, { language, source }: SyntaxTree, outside: Outside): boolean {
  const callee = call?.childForFieldName('function') ?? call?.childForFieldName('constructor') ?? null
  const name = lastNameOf(callee, source)
  const { globals, members } = builtinsOf(language)
  const builtin =
    language === 'python' ? (callee?.type === 'identifier' ? globals : members).has(name) : /locale/i.test(name)
  return builtin || outside.owns(callee)
}

function lastNameOf(node: SyntaxNode | null, source: string): string {
  const ending = node ? source.slice(Math.max(node.startIndex, node.endIndex - 100), node.endIndex) : ''
  return /[\w$]+$/.exec(ending)?.[0] ?? ''
}

/** Returns a test of whether an object's keys are looked up or listed at run time, or read by a library. */
function dataKeysTest(tree: SyntaxTree, outside: Outside): (object: SyntaxNode) => boolean {
  const { source } = tree
  const lookedUp = new Set([...source.matchAll(INDEXED), ...source.matchAll(LISTED)].map(([, name]) => name))
  const isReadBy = (user: SyntaxNode): boolean => {
    if (user.type === 'subscript_expression') return true
    const call = user.type === 'arguments' ? user.parent : null
    if (!call) return lookedUp.has(lastNameOf(sidesOf(user).target, source))
    const opening = openingOf(call, source)
    if (isOutsideCall(call, tree, outside) || /^Object\.(?:keys|entries)\(/.test(opening)) return true
    return opening.startsWith('Object.freeze(') && keysAreData(call)
  }
  const literalOf = endOfPath(({ parent }) => (parent && LITERAL_PART.test(parent.type) ? parent : null))
  function keysAreData(object: SyntaxNode): boolean {
    const { parent } = literalOf(object)
    return parent !== null && isReadBy(parent)
  }
  return keysAreData
}
