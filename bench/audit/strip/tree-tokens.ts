import { commentsIn, identifiersIn, type SyntaxNode, type SyntaxTree } from '../../syntax/index.js'
import { attributesOf, isTestNode } from '../inventory/test-code.js'
import { builtinsOf } from './builtins.js'
import { outsideOf, sidesOf, type Outside } from './outside.js'
import { declarationTest } from './scopes.js'
import type { Span, Tokens, Use } from './tokens.js'

const STRINGS = `string_fragment string_content interpreted_string_literal_content raw_string_literal_content
  multiline_string_fragment raw_string_content regex_pattern jsx_text system_lib_string`.split(/\s+/)
const MAY_BE_TESTS = `mod_item function_item expression_statement if_statement class_definition method_declaration
  function_definition`.split(/\s+/)
const RESERVED = /^(?:__\w+__|self|cls|main|require)$/
const MEMBER_TYPE = /^(?:(?:private_)?property|field)_identifier$/
const RECEIVER_FIELDS = ['object', 'operand', 'value', 'argument', 'path', 'scope', 'package']

export function treeTokens(tree: SyntaxTree, echoes: (text: string) => boolean, modules: ReadonlySet<string>): Tokens {
  const { root, language } = tree
  const builtins = builtinsOf(language)
  const named = identifiersIn(tree).filter(({ name }) => echoes(name) || builtins.globals.has(name))
  const nodes = named.flatMap(({ start, end }) => root.descendantForIndex(start, end) ?? [])
  const isDeclared = declarationTest(
    nodes.filter(({ type }) => !MEMBER_TYPE.test(type)),
    tree,
  )
  const outside = outsideOf(
    tree,
    ({ text, startIndex }) => builtins.globals.has(text) && !isDeclared(text, startIndex),
    modules,
  )
  const describe = (node: SyntaxNode): Use => {
    const role = roleOf(node, tree)
    return {
      ...spanOf(node),
      name: node.text,
      role,
      declared: isDeclared(node.text, node.startIndex),
      fixed: isFixed(node, role, tree, outside),
      called: /^(?:\?\.)?\(|^\.(?:bind|call|apply)\(/.test(tree.source.slice(node.endIndex, node.endIndex + 8)),
    }
  }
  const inText = namesInText(tree).filter(({ name }) => echoes(name))
  return {
    builtins,
    uses: [
      ...nodes.filter(({ text }) => echoes(text)).map(describe),
      ...inText.map((use) => ({
        ...use,
        declared: isDeclared(use.name, use.start),
        fixed: outside.imported.has(use.name),
      })),
    ],
    comments: commentsIn(tree),
    strings: root.descendantsOfType(STRINGS).map(spanOf),
    tests: root
      .descendantsOfType(MAY_BE_TESTS)
      .filter((node) => isTestNode(node, tree))
      .map((node) => ({ start: (attributesOf(node)[0] ?? node).startIndex, end: node.endIndex })),
  }
}

function spanOf({ startIndex, endIndex }: SyntaxNode): Span {
  return { start: startIndex, end: endIndex }
}

function roleOf(node: SyntaxNode, { source }: SyntaxTree): Use['role'] {
  const parent = node.parent?.type
  const isName = node.parent?.childForFieldName('name')?.id === node.id
  if (node.type.startsWith('shorthand_') || parent === 'shorthand_field_initializer') return 'shorthand'
  if (parent === 'keyword_argument' && isName) return 'keyword'
  if (MEMBER_TYPE.test(node.type) || (parent === 'method_invocation' && isName)) return 'member'
  // Inside a Rust macro there is no grammar to ask, only the dot before the name.
  const before = source.slice(Math.max(0, node.startIndex - 2), node.startIndex)
  return /[^.]\.$|::$/.test(before) && parent !== 'dotted_name' ? 'member' : 'variable'
}

function isFixed(node: SyntaxNode, role: Use['role'], tree: SyntaxTree, outside: Outside): boolean {
  const { parent, text } = node
  if (!parent || RESERVED.test(text)) return true
  // In JSX, a lower-case element and its attributes are HTML's.
  const element = parent.type === 'jsx_attribute' ? parent.parent : parent
  if (element?.type.startsWith('jsx_') && /^[a-z][\w-]*$/.test(element.childForFieldName('name')?.text ?? ''))
    return true
  if (role === 'variable') return outside.imported.has(text)
  if (role === 'keyword') return isOutsideCall(parent.parent?.parent ?? null, tree, outside)
  const holder = role === 'shorthand' ? parent : parent.parent
  if (holder?.type === 'object_pattern') return outside.owns(holder.parent && sidesOf(holder.parent).value)
  if (holder?.type === 'object' && parent.type !== 'member_expression') return keysAreData(holder, tree, outside)
  const receiver = RECEIVER_FIELDS.map((field) => parent.childForFieldName(field)).find(Boolean) ?? null
  return receiver?.id !== node.id && outside.owns(receiver)
}

function isOutsideCall(call: SyntaxNode | null, { language }: SyntaxTree, outside: Outside): boolean {
  const callee = call?.childForFieldName('function') ?? call?.childForFieldName('constructor') ?? null
  const name = /\w+$/.exec(callee?.text ?? '')?.[0] ?? ''
  const { globals, members } = builtinsOf(language)
  const builtin =
    language === 'python' ? (callee?.type === 'identifier' ? globals : members).has(name) : /locale/i.test(name)
  return builtin || outside.owns(callee)
}

/** Whether an object's keys are looked up or listed at run time, or read by a library. */
function keysAreData(object: SyntaxNode, tree: SyntaxTree, outside: Outside): boolean {
  let node = object
  while (node.parent && /^(?:pair|object|(?:parenthesized|as|satisfies)_expression)$/.test(node.parent.type))
    node = node.parent
  const { parent } = node
  if (parent?.type === 'subscript_expression') return true
  if (parent?.type === 'arguments' && parent.parent) {
    if (isOutsideCall(parent.parent, tree, outside) || /^Object\.(?:keys|entries)\(/.test(parent.parent.text))
      return true
    return parent.parent.text.startsWith('Object.freeze(') && keysAreData(parent.parent, tree, outside)
  }
  const name = /[\w$]+$/.exec((parent && sidesOf(parent).target?.text) ?? '')?.[0]?.replaceAll('$', '\\$')
  if (name === undefined) return false
  const listed = String.raw`(?:\bin |(?:keys|entries|hasOwn|stringify|URLSearchParams)\()(?:this\.)?${name}\b`
  return new RegExp(String.raw`\b${name}(?:\.\w+)?(?:\?\.)?\[|${listed}`).test(tree.source)
}

/** Names that the grammar leaves as plain text: `{total}` in a Rust format string, and the body of a C macro. */
function namesInText({ root, language }: SyntaxTree): Omit<Use, 'declared' | 'fixed'>[] {
  const formats = language === 'rust' ? root.descendantsOfType('string_content') : []
  const holders = [
    ...formats.filter((node) => node.parent?.parent?.type === 'token_tree'),
    ...root.descendantsOfType('preproc_arg'),
  ]
  const pattern =
    language === 'rust'
      ? /(?<=(?<!\{)\{)[A-Za-z_]\w*(?=[}:])/g
      : /"[^"]*"|\b(?!(?:return|else|int|char|long|void|struct|sizeof|break|const)\b)[A-Za-z_]\w*/g
  return holders.flatMap(({ text, startIndex }) =>
    [...text.matchAll(pattern)]
      .filter(([name]) => !name.startsWith('"'))
      .map(({ 0: name, index }) => ({
        name,
        start: startIndex + index,
        end: startIndex + index + name.length,
        role: 'variable',
        called: false,
      })),
  )
}
