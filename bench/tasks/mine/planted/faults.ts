// The slips that can be planted in a function. None removes a text or a table that an agent would have to guess.
import type { Splice, SyntaxNode, SyntaxTree } from '../../../syntax/index.js'

export interface Slip extends Splice {
  kind: string
}

function bothWays(pairs: string): Map<string, string> {
  const words = pairs.split(', ').map((pair) => pair.split('|'))
  return new Map(
    words.flatMap(([a = '', b = '']) => [
      [a, b],
      [b, a],
    ]),
  )
}

const OPERATORS = bothWays('<|<=, >|>=, ==|!=, ===|!==, and|or, +|-, +=|-=, ++|--, is|is not, in|not in')
  .set('&&', '||')
  .set('||', '&&')
  .set('??', '||')
  .set('//', '/')
  .set('%', '/')
  .set('*', '+')
const NAMES = bothWays(
  'min|max, any|all, some|every, floor|ceil, startsWith|endsWith, startswith|endswith, indexOf|lastIndexOf, ' +
    'toLowerCase|toUpperCase, lower|upper, trimStart|trimEnd, lstrip|rstrip, push|unshift, append|extend, ' +
    'keys|values, split|rsplit, partition|rpartition',
)
const PYTHON_ONLY = /^(?:r?split|r?partition|append|extend)$/
const WORDS = bothWays('true|false, True|False, break|continue')
const TEXTS = ['string', 'template_string', 'regex']
/** Types, messages and assertions are not behaviour that a user would report. */
const LEFT_ALONE =
  /^(?:type|type_annotation|type_arguments|throw_statement|raise_statement|assert_statement|string|decorator)$/

type Rule = (node: SyntaxNode, tree: SyntaxTree) => Splice[]

const replacing = (node: SyntaxNode | null | undefined, text: string | undefined): Splice[] =>
  node && text !== undefined && text !== node.text ? [{ start: node.startIndex, end: node.endIndex, text }] : []
const hasText = (node: SyntaxNode): boolean => node.descendantsOfType(TEXTS).length > 0
const isOneLine = ({ text }: SyntaxNode): boolean => !text.includes('\n')

const RULES: Record<string, Rule> = {
  operator(node, { language }) {
    if (!/^(?:binary_|boolean_operator|comparison_operator|augmented_assignment|update_expression)/.test(node.type))
      return []
    const operator = node.children.find(({ isNamed }) => !isNamed)
    const isArithmetic = /^[-+*%]/.test(operator?.type ?? '')
    if ((isArithmetic && hasText(node)) || (operator?.type === 'in' && language !== 'python')) return []
    return replacing(operator, OPERATORS.get(operator?.type ?? ''))
  },
  'off by one'(node) {
    if (!/^(?:number|integer)$/.test(node.type) || !/^[012]$/.test(node.text)) return []
    return replacing(node, node.text === '1' ? (node.parent?.childCount === 2 ? '2' : '0') : '1').filter(
      () => !node.parent?.type.startsWith('binary_') || !/[-+] 1$/.test(node.parent?.text ?? ''),
    )
  },
  'lost offset': (node) =>
    node.type.startsWith('binary_') && /^[-+]$/.test(node.child(1)?.type ?? '') && node.lastChild?.text === '1'
      ? replacing(node, node.firstChild?.text)
      : [],
  'lost negation': (node) =>
    node.type === 'not_operator' || (node.type === 'unary_expression' && /^![^!(]/.test(node.text))
      ? replacing(node, node.lastChild?.text)
      : [],
  'lost condition'(node) {
    const [left, operator, right] = node.children
    if (!left || !right || !/^(?:&&|\|\||and|or)$/.test(operator?.type ?? '') || !isOneLine(node)) return []
    return [
      ...(hasText(right) ? [] : replacing(node, left.text)),
      ...(hasText(left) ? [] : replacing(node, right.text)),
    ]
  },
  'wrong word': (node) => (node.childCount === 0 ? replacing(node, WORDS.get(node.text)) : []),
  'wrong function'(node, { language }) {
    const callee = /^call(?:_expression)?$/.test(node.type) ? node.childForFieldName('function') : null
    const name = callee?.lastNamedChild ?? callee
    return name && (language === 'python' || !PYTHON_ONLY.test(name.text)) ? replacing(name, NAMES.get(name.text)) : []
  },
  'swapped arguments'(node, tree) {
    const [a, b] = /^argument(?:s|_list)$/.test(node.type) ? node.namedChildren.slice(-2) : []
    const isCheck = /^is(?:instance|subclass)\(/.test(node.parent?.text ?? '')
    return a?.type === 'identifier' && b?.type === 'identifier' && !isCheck ? swapping(a, b, tree) : []
  },
  'swapped branches'(node, tree) {
    const [first, second, third] = node.namedChildren
    const a = node.type === 'ternary_expression' ? second : node.type === 'conditional_expression' ? first : undefined
    return a && third && isOneLine(node) ? swapping(a, third, tree) : []
  },
  'lost statement'(node) {
    const { previousNamedSibling: before, nextNamedSibling: after } = node
    if (node.type !== 'expression_statement' || !node.parent?.type.endsWith('block')) return []
    // A comment beside the gap would point at it.
    if (!before || before.type === 'comment' || after?.type === 'comment' || !isOneLine(node) || hasText(node))
      return []
    return [{ start: before.endIndex, end: node.endIndex, text: '' }]
  },
}

function swapping(a: SyntaxNode, b: SyntaxNode, { source }: SyntaxTree): Splice[] {
  const text = b.text + source.slice(a.endIndex, b.startIndex) + a.text
  return a.text === b.text ? [] : [{ start: a.startIndex, end: b.endIndex, text }]
}

/** Every slip that fits somewhere in `node`. */
export function slipsIn(node: SyntaxNode, tree: SyntaxTree): Slip[] {
  if (LEFT_ALONE.test(node.type)) return []
  const own = Object.entries(RULES).flatMap(([kind, rule]) => rule(node, tree).map((splice) => ({ ...splice, kind })))
  return [...own, ...node.children.flatMap((child) => slipsIn(child, tree))]
}
