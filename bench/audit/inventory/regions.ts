import { rangeOf, type SyntaxNode, type SyntaxTree } from '../../syntax/index.js'
import { isTestNode } from './test-code.js'

export interface Lines {
  startLine: number
  endLine: number
}

export interface Region extends Lines {
  test: boolean
}

const FUNCTION =
  /^(?:(?:generator_)?function(?:_declaration|_definition|_expression|_item)?|arrow_function|func_literal|(?:method|constructor)_(?:definition|declaration))$/
const DEFINITION = /function|method|class|decorated|export|_item$|interface|type_(?:alias_)?declaration/
const BODY =
  /^(?:block|statement_block|compound_statement|constructor_body|statement_list|switch_(?:case|default|block_statement_group)|case_statement)$/
const CONTAINER =
  /block$|body$|_list$|^(?:compound_statement|object|array|dictionary|list|arguments|object_type|(?:formal_)?parameters|switch_case|switch_default|\w+_case|case_statement|switch_block_statement_group|preproc_(?:if|el)\w*|jsx_element|(?:const|type)_declaration|interface_type|literal_value)$/
const PREAMBLE =
  /^(?:import_\w+|future_import_statement|use_declaration|extern_crate_declaration|package_\w+|preproc_(?:include|call)|using_declaration|inner_attribute_item)$/
const CLAUSE = /^(?:(?:else|elif|except|finally|catch)_clause|\w+_case|jsx_attribute)$/
const DECORATION = /^(?:attribute_item|decorator)$/

/** The code that the tag at `offset` covers; null when the tag is not in a comment or a docstring. */
export function regionAt(tree: SyntaxTree, offset: number): Region | null {
  const holder =
    commentAt(tree.root, offset) ?? (tree.language === 'python' ? nearestAt(tree.root, offset, isBareString) : null)
  if (!holder) return null
  const covered = isComment(holder) ? coveredBy(holder, tree) : [documentedBy(holder)]
  const [first, last] = [covered[0], covered.at(-1)]
  if (!first || !last || first.id === tree.root.id) return { ...wholeFile(tree.source), test: false }
  let test = false
  for (let node: SyntaxNode | null = last; node && !test; node = node.parent) test = isTestNode(node, tree)
  return { startLine: rangeOf(first).startLine, endLine: rangeOf(last).endLine, test }
}

export function wholeFile(source: string): Lines {
  return { startLine: 1, endLine: source.replace(/\n$/, '').split('\n').length }
}

export function holds(outer: Lines, inner: Lines): boolean {
  return outer.startLine <= inner.startLine && inner.endLine <= outer.endLine
}

function isComment(node: SyntaxNode): boolean {
  return node.type === 'comment' || node.type === 'line_comment' || node.type === 'block_comment'
}

function commentAt(root: SyntaxNode, offset: number): SyntaxNode | null {
  return nearestAt(root, offset, isComment)
}

/** Grammars split a comment or a string into parts, but never deeply. */
function nearestAt(root: SyntaxNode, offset: number, test: (node: SyntaxNode) => boolean): SyntaxNode | null {
  let node = root.descendantForIndex(offset, offset + 1)
  for (let depth = 0; node && depth < 3; depth++, node = node.parent) if (test(node)) return node
  return null
}

export function isBareString(node: SyntaxNode): boolean {
  return node.type === 'expression_statement' && node.namedChildCount === 1 && node.firstNamedChild?.type === 'string'
}

function documentedBy(docstring: SyntaxNode): SyntaxNode {
  let node = docstring
  while (node.parent && !/^(?:function|class)_definition$/.test(node.type)) node = node.parent
  return withWrappers(node)
}

function coveredBy(comment: SyntaxNode, tree: SyntaxTree): SyntaxNode[] {
  const { source, root } = tree
  const lineStart = source.lastIndexOf('\n', comment.startIndex - 1) + 1
  const before = comment.startIndex === 0 ? '' : source.slice(lineStart, comment.startIndex)
  const inJsx = comment.parent?.type === 'jsx_expression' && before.trim() === '{'
  if (before.trim() !== '' && !inJsx) return [statementAt(lineStart + before.search(/\S/), root)]
  const anchor = (inJsx && comment.parent) || comment
  const parent = anchor.parent ?? root
  if (parent.type === 'token_tree') return macroItemAfter(comment, source) ?? [statementAt(comment.startIndex, root)]
  const next = codeAfter(anchor, tree)
  if (!next || speaksUpwards(comment, next, tree)) return [enclosing(parent)]
  if (isHeader(comment, next, tree)) return [root]
  if (isBareString(next) && tree.language === 'python') return [documentedBy(next)]
  // Between a decorator and its function, or inside a signature.
  if (next.parent?.type === 'decorated_definition' || next.parent?.type === 'modifiers') return [enclosing(next.parent)]
  const owner = functionOpenedBy(next)
  if (owner && !DEFINITION.test(next.type)) return [withWrappers(owner)]
  const statements = statementsFrom(next, tree)
  return [...statements, ...implementationsOf(statements.at(-1) ?? next)]
}

/** A Rust inner doc comment, or a Python comment that is indented as the last line of a block. */
function speaksUpwards(comment: SyntaxNode, next: SyntaxNode, { language }: SyntaxTree): boolean {
  if (language === 'rust') return /^\/[/*]!/.test(comment.text)
  return language === 'python' && comment.startPosition.column > next.startPosition.column && !CLAUSE.test(next.type)
}

/** Inside a Rust macro there are only tokens, so an item runs to its first braces or semicolon. */
function macroItemAfter(comment: SyntaxNode, source: string): SyntaxNode[] | null {
  const tokens: SyntaxNode[] = []
  for (let token = comment.nextSibling; token; token = token.nextSibling) {
    if (!isComment(token)) tokens.push(token)
    if ('{;'.includes(source.charAt(token.startIndex))) return tokens
  }
  return null
}

/** A Rust type's behaviour is in the `impl` blocks that follow it, as a class's is in its body. */
function implementationsOf(item: SyntaxNode): SyntaxNode[] {
  const name = /^(?:struct|enum)_item$/.test(item.type) ? item.childForFieldName('name')?.text : undefined
  if (name === undefined) return []
  const blocks: SyntaxNode[] = []
  for (let next = item.nextNamedSibling; next; next = next.nextNamedSibling) {
    if (isComment(next) || DECORATION.test(next.type)) continue
    if (next.type !== 'impl_item' || next.childForFieldName('type')?.text.split('<', 1)[0] !== name) break
    blocks.push(next)
  }
  return blocks
}

/** The first piece of code after a comment, unless the comment ends its block. */
function codeAfter(comment: SyntaxNode, { root, source }: SyntaxTree): SyntaxNode | null {
  const space = /\S/g
  let node: SyntaxNode | null = comment
  while (node && (node.id === comment.id || isComment(node))) {
    space.lastIndex = node.endIndex
    const start: number | undefined = space.exec(source)?.index
    if (start === undefined || '})]'.includes(source.charAt(start))) return null
    node = commentAt(root, start) ?? statementAt(start, root)
  }
  return node
}

/** The statement, member or item that holds the token at `offset`. */
function statementAt(offset: number, root: SyntaxNode): SyntaxNode {
  // Downwards, since the parser finds each parent by a search from the root.
  const token = root.descendantForIndex(offset, offset + 1) ?? root
  let statement = root
  for (let parent = root, node = root.childWithDescendant(token); node; node = node.childWithDescendant(token)) {
    const listed = node.isNamed && CONTAINER.test(parent.type) && node.type !== 'jsx_opening_element'
    if (parent.id === root.id || listed || CLAUSE.test(node.type)) statement = node
    if (node.id === token.id) break
    parent = node
  }
  return statement
}

/** A tag above the imports, or one before all other code that stands apart from what follows, covers the file. */
function isHeader(comment: SyntaxNode, next: SyntaxNode, { root, source }: SyntaxTree): boolean {
  if (next.parent?.id !== root.id) return false
  if (isPreamble(next, source) || /@(?:file|fileoverview|module)\b/.test(comment.text)) return true
  if (!/\n[ \t]*\n/.test(source.slice(comment.endIndex - 1, next.startIndex))) return false
  for (let above = next.previousNamedSibling; above; above = above.previousNamedSibling) {
    if (!isComment(above) && !isBareString(above) && !isPreamble(above, source)) return false
  }
  return true
}

function isPreamble({ type, startIndex, endIndex }: SyntaxNode, source: string): boolean {
  const opening = source.slice(startIndex, Math.min(endIndex, startIndex + 200))
  return (
    PREAMBLE.test(type) ||
    /^(?:#!|#ifndef \w+_H(?:PP)?_*\n|['"]use \w+['"]|export \* |(?:const|var) [^=(]*= require\()/.test(opening)
  )
}

/** The function whose body opens with this statement. A tag there speaks for the function, as a docstring would. */
function functionOpenedBy(statement: SyntaxNode): SyntaxNode | null {
  for (let above = statement.previousNamedSibling; above; above = above.previousNamedSibling) {
    if (!isComment(above) && !isBareString(above)) return null
  }
  let body = statement.parent
  if (body?.type === 'statement_list') body = body.parent
  const owner = body && BODY.test(body.type) ? body.parent : null
  return owner && FUNCTION.test(owner.type) ? owner : null
}

/** One declaration with its attributes; inside a body, the statements up to a blank line or the next comment. */
function statementsFrom(first: SyntaxNode, { source }: SyntaxTree): SyntaxNode[] {
  const nodes = [first]
  const inBody = BODY.test(first.parent?.type ?? '') && first.parent?.parent?.type !== 'class_definition'
  let last = first
  for (let next = last.nextNamedSibling; next; next = next.nextNamedSibling) {
    const decorated = DECORATION.test(last.type) || isOverload(last)
    if (decorated && isComment(next)) continue
    const adjoins = !/\n[ \t]*\n/.test(source.slice(last.endIndex, next.startIndex))
    const plain = !isComment(next) && !DEFINITION.test(next.type) && !DEFINITION.test(last.type)
    const simple = rangeOf(last).endLine === rangeOf(last).startLine || last.type.endsWith('declaration')
    if (!decorated && !(inBody && adjoins && plain && simple)) break
    nodes.push(next)
    last = next
  }
  return nodes
}

/** A TypeScript signature whose body comes later. */
function isOverload(node: SyntaxNode): boolean {
  const signature = node.type === 'export_statement' ? node.lastNamedChild : node
  return signature?.type === 'function_signature'
}

/** The nearest definition around a node, else the file. */
function enclosing(start: SyntaxNode): SyntaxNode {
  let node = start
  while (node.parent && !DEFINITION.test(node.type.replace(/^\w+_body$/, ''))) node = node.parent
  return withWrappers(node)
}

/** A function with its `export`, its decorators, its `const name =`, or the call that it is passed to. */
function withWrappers(node: SyntaxNode): SyntaxNode {
  const { parent } = node
  if (!parent?.parent) return node
  return CONTAINER.test(parent.type) && !parent.type.startsWith('argument') ? node : withWrappers(parent)
}
