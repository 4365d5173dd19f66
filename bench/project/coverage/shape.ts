// A site's syntax tree as a list of marks. The tree says all that braces, quotes, semicolons and commas say, so those
// leave no mark, but for the few cases below.
import type { SyntaxNode } from '../../syntax/index.js'
import type { Visit } from './dialect.js'

export const LAYOUT: RegExp = /^(?:[;,{}"'`]|string_start|string_end)$/
/** They only group statements, or put a type on a value. */
const WRAPPER = /^(?:(?:statement_)?block|(?:as|satisfies|instantiation)_expression|type_assertion)$/
const STRING_PART = /^(?:string_fragment|escape_sequence|string_content)$/
/** A last comma makes a tuple here: `n[1,]`. */
const MAY_BE_TUPLE = /^(?:subscript|tuple_pattern|case_clause|match_statement)$/
/** `constructor(private size)` also makes a field. */
const MAKES_FIELD = /^(?:private|protected|public|readonly|override)\s/
/** A line break ends a `return`, but the grammar reads on if the next line starts with `[` or `<`. */
const ENDS_AT_BREAK = /^(?:return_statement|yield_expression|method_definition)$/
const BREAK_AFTER_KEYWORD = /^(?:return|yield|async)[ \t]*(?:\/\/.*)?\r?\n/

/** What a node adds to the shape of its site, before and after its children. */
export function marksOf(visit: Visit, isLeaf: boolean): [before: string[], after: string[]] {
  const { node, type, field, parent } = visit
  // Only their roles tell `for (;n;)` from `for (n;;)`.
  const role = parent?.type === 'for_statement' && field && field !== 'body' ? [field] : []
  if (WRAPPER.test(type)) return [role, []]
  if (LAYOUT.test(type)) return [layoutMarks(visit), []]
  if (STRING_PART.test(type)) return [textMarks(node), []]
  if (isLeaf) return [[...role, `${type} ${node.text}`], []]
  const kind = type.endsWith('_parameter') && MAKES_FIELD.test(node.text) ? 'field' : type.replace(/^template_/, '')
  return [[...role, `(${kind}`, ...textOutsideChildren(node, type)], [')']]
}

/** Text that matters, but that the grammar puts in no child. */
export function textOutsideChildren(node: SyntaxNode, type: string): string[] {
  // The `.2f` of `f"{x:.2f}"`, and the spaces of `f"{x = }"`.
  if (type === 'format_specifier' || (type === 'interpolation' && /=\s*[!:}]/.test(node.text))) return [node.text]
  return ENDS_AT_BREAK.test(type) && BREAK_AFTER_KEYWORD.test(node.text) ? ['\n'] : []
}

/** A grammar may cut text at its escapes. The first part stands for all. */
function textMarks(first: SyntaxNode): string[] {
  if (STRING_PART.test(first.previousSibling?.type ?? '')) return []
  let text = ''
  for (let part: SyntaxNode | null = first; part && STRING_PART.test(part.type); part = part.nextSibling)
    text += withPlainQuotes(part)
  return [`text ${text}`]
}

/** `'it\'s'` is `"it's"`, but not in a raw string or a tagged template. */
function withPlainQuotes({ type, text, parent }: SyntaxNode): string {
  const hasEscapes =
    type === 'string_content'
      ? !/r/i.test(parent?.firstChild?.text ?? '')
      : type === 'escape_sequence' && parent?.parent?.type !== 'call_expression'
  return hasEscapes ? text.replace(/\\(['"])|(\\[^])/g, '$1$2') : text
}

function layoutMarks({ node, type, parent }: Visit): string[] {
  if (!parent) return []
  if (type === 'string_start') {
    // Python's `r` matters only with a backslash, and `f` only with a brace.
    const { text } = parent.node
    const matters = (letter: string): boolean =>
      letter === 'r' ? text.includes('\\') : letter === 'f' ? /[{}]/.test(text) : letter !== 'u'
    return (node.text.toLowerCase().match(/[a-z]/g) ?? []).filter(matters)
  }
  if (type !== ',') return []
  if (MAY_BE_TUPLE.test(parent.type)) return [type]
  let before = parent.type.startsWith('array') ? node.previousSibling : null
  while (before?.isExtra) before = before.previousSibling
  // A comma with no value before it is a hole: `[, a]`.
  return before && !before.isNamed ? [type] : []
}
