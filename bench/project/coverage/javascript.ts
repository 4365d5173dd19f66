import { join } from 'node:path'
import type { SyntaxNode } from '../../syntax/index.js'
import type { Dialect, Placement, Visit } from './dialect.js'

const INERT =
  /^(?:comment|hash_bang_line|empty_statement|type_(?:annotation|parameters|arguments|alias_declaration|predicate_annotation)|asserts_annotation|interface_declaration|ambient_declaration|(?:function|method|abstract_method|index)_signature|implements_clause|accessibility_modifier|override_modifier|readonly)$/
const FUNCTION = /^(?:(?:generator_)?function(?:_declaration|_expression)?|arrow_function|method_definition)$/
const HOISTED = /^(?:(?:generator_)?function_declaration|export_statement|import_statement)$/
const LISTS = new Set(['statement_block', 'switch_case', 'switch_default'])
const BRANCHING = /^(?:(?:if|for|for_in|while|do|with)_statement|else_clause)$/
const SHORT_CIRCUIT = /^(?:&&|\|\||\?\?)=?$/
const TEST_CALL = /^(?:\w+\.)?(?:it|test|specify|(?:before|after)(?:Each|All)?)\b/

export const javascript: Dialect = {
  isInert: (visit) => INERT.test(visit.type) || isTypeOnly(visit),
  placementOf,
  startsTest: ({ parent }) =>
    parent?.type === 'arguments' && TEST_CALL.test(parent.parent?.node.childForFieldName('function')?.text ?? ''),
  argumentsOf,
  // Jest lets a mock's factory use outer names only if they start with `cov`.
  nameFor: (index) => `cov_ib${index}`,
  // A function declaration is hoisted, so it can stand last, and no line moves. `process.getBuiltinModule` works alike
  // in ES modules, CommonJS and the runners' own module systems.
  prelude(root, { name, index, folder, isTyped }) {
    const fs = 'globalThis.process.getBuiltinModule("fs")'
    const text = `${fs}.readFileSync(${JSON.stringify(join(folder, 'probe.cjs'))}, "utf8")`
    const start = `globalThis[Symbol.for("intentbench.probes")] || Function("fs", "folder", ${text})(${fs}, ${JSON.stringify(folder)})`
    const head = isTyped ? `${name}(id: number, args?: unknown): void` : `${name}(id, args)`
    const body = `(${name}.hit || (${name}.hit = (${start})(${index})))(id, args)`
    return [root.endIndex, `\n;${name}(0);\n// @ts-ignore\nfunction ${head} { ${body} }\n`]
  },
}

/** `import type …`, `export interface …`, and the `as T` after a value. */
function isTypeOnly({ node, type, parent }: Visit): boolean {
  if (parent?.type === 'as_expression' || parent?.type === 'satisfies_expression')
    return node.startIndex > parent.node.startIndex
  if (type !== 'import_statement' && type !== 'export_statement') return false
  return node.child(1)?.type === 'type' || INERT.test(node.childForFieldName('declaration')?.type ?? '')
}

function placementOf({ node, type, field, parent }: Visit): Placement | undefined {
  if (!parent || !node.isNamed) return undefined
  if (FUNCTION.test(type)) return entryOf(node)
  if (parent.type === 'program') return { kind: 'statement' }
  if (LISTS.has(parent.type) && field !== 'value') {
    if (HOISTED.test(type) || isDirective(node)) return { kind: 'statement' }
    return { kind: 'statement', insert: (call) => ({ open: [node.startIndex, `${call};`] }) }
  }
  const isBody =
    BRANCHING.test(parent.type) && (field === 'body' || field === 'consequence' || parent.type === 'else_clause')
  if (isBody && type !== 'statement_block')
    return {
      kind: 'statement',
      insert: (call) => ({ open: [node.startIndex, `{${call};`], close: [node.endIndex, '}'] }),
    }
  const isChoice =
    parent.type === 'ternary_expression'
      ? field !== 'condition'
      : field === 'right' && SHORT_CIRCUIT.test(parent.node.childForFieldName('operator')?.type ?? '')
  return isChoice ? { kind: 'branch', insert: around(node) } : undefined
}

function entryOf(node: SyntaxNode): Placement | undefined {
  const body = node.childForFieldName('body')
  if (!body) return undefined
  if (body.type !== 'statement_block') return { kind: 'function', insert: around(body) }
  const first = body.namedChildren.find(({ type }) => type !== 'comment')
  const at = first && isDirective(first) ? first.endIndex : body.startIndex + 1
  return { kind: 'function', insert: (call) => ({ open: [at, `;${call};`] }) }
}

function around({ startIndex, endIndex }: SyntaxNode): NonNullable<Placement['insert']> {
  return (call) => ({ open: [startIndex, `(${call},`], close: [endIndex, ')'] })
}

function isDirective(node: SyntaxNode): boolean {
  return node.type === 'expression_statement' && node.firstChild?.type === 'string'
}

/** An arrow function has no `arguments`, so they are put together again from its parameters. */
function argumentsOf(node: SyntaxNode): string {
  if (node.type !== 'arrow_function') return 'arguments'
  const single = node.childForFieldName('parameter')
  return `[${single ? single.text : partsOf(node.childForFieldName('parameters'))}]`
}

function partsOf(list: SyntaxNode | null): string {
  return (list?.namedChildren ?? [])
    .filter(({ type }) => type !== 'comment')
    .map(valueOf)
    .join(',')
}

/** `{ a = 1, b: [c] }` gives `{a,b:[c]}`. */
function valueOf(pattern: SyntaxNode | null): string {
  if (!pattern) return 'undefined'
  const inner = pattern.childForFieldName('pattern') ?? pattern.childForFieldName('left')
  if (inner) return valueOf(inner)
  if (pattern.type === 'object_pattern') return `{${partsOf(pattern)}}`
  if (pattern.type === 'array_pattern') return `[${partsOf(pattern)}]`
  if (pattern.type === 'rest_pattern') return `...${valueOf(pattern.firstNamedChild)}`
  if (pattern.type !== 'pair_pattern') return pattern.text
  return `${pattern.childForFieldName('key')?.text}:${valueOf(pattern.childForFieldName('value'))}`
}
