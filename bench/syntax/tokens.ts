import type { SyntaxNode, SyntaxTree } from './parse.js'
import { rangeOf, type Range } from './range.js'

export interface Comment extends Range {
  /** With its markers or quotes. */
  text: string
  /** A Python docstring, which lies inside what it describes. */
  docstring: boolean
}

export interface Identifier extends Range {
  name: string
}

const COMMENT_TYPES = ['comment', 'line_comment', 'block_comment']

const IDENTIFIER_TYPES = [
  'identifier',
  'property_identifier',
  'private_property_identifier',
  'shorthand_property_identifier',
  'shorthand_property_identifier_pattern',
  'shorthand_field_identifier',
  'statement_identifier',
  'type_identifier',
  'field_identifier',
  'namespace_identifier',
  'package_identifier',
  'label_name',
]

/** Comments and docstrings, in source order. */
export function commentsIn({ root, source, language }: SyntaxTree): Comment[] {
  const describe = (node: SyntaxNode, docstring: boolean): Comment => {
    const range = rangeOf(node)
    return { ...range, text: source.slice(range.start, range.end), docstring }
  }
  const comments = root.descendantsOfType(COMMENT_TYPES).map((node) => describe(node, false))
  if (language !== 'python') return comments
  const docstrings = docstringsIn(root).map((node) => describe(node, true))
  return [...comments, ...docstrings].toSorted((a, b) => a.start - b.start)
}

function docstringsIn(root: SyntaxNode): SyntaxNode[] {
  const bodies = root
    .descendantsOfType(['function_definition', 'class_definition'])
    .flatMap((definition) => definition.childForFieldName('body') ?? [])
  return [root, ...bodies].flatMap((body) => {
    let first = body.firstNamedChild
    while (first?.type === 'comment') first = first.nextNamedSibling
    const value = first?.type === 'expression_statement' && first.namedChildCount === 1 ? first.firstNamedChild : null
    return value?.type === 'string' || value?.type === 'concatenated_string' ? [value] : []
  })
}

/** Every use of every name, in source order. */
export function identifiersIn({ root, source }: SyntaxTree): Identifier[] {
  return root.descendantsOfType(IDENTIFIER_TYPES).flatMap((node) => {
    const range = rangeOf(node)
    return range.end > range.start ? [{ ...range, name: source.slice(range.start, range.end) }] : []
  })
}
