import { join } from 'node:path'
import type { SyntaxNode } from '../../syntax/index.js'
import type { Dialect, Insertion, Placement, Visit } from './dialect.js'

const INERT = /^(?:comment|type|type_parameter|->|line_continuation|pass_statement|future_import_statement)$/
const COMPOUND = /^(?:(?:if|for|while|try|with|match)_statement|\w+_definition)$/
const PROBE = '_cov_ib'

export const python: Dialect = {
  isInert: ({ node, type, parent }) => isInert(node, type) && !(type.startsWith('type') && isInAssignment(parent)),
  placementOf,
  startsTest: ({ node }) => /^(?:test|setUp|setup)/.test(node.childForFieldName('name')?.text ?? ''),
  argumentsOf: () => `${PROBE}.locals()`,
  nameFor: () => PROBE,
  prelude(root, { index, folder }) {
    // A JSON string is a Python string too.
    const path = JSON.stringify(join(folder, 'probe.py'))
    const load = `__import__("runpy").run_path(${path})["start"]()`
    const line = `${PROBE} = (__import__("sys").modules.get("_intentbench_probes") or ${load}).probe_for(${index})\n`
    const first = root.namedChildren.find((node) => !isInert(node, node.type))
    return first ? [first.startIndex, line] : [root.endIndex, `\n${line}`]
  },
}

/** Also a docstring, a lone `...`, and what only a type checker reads. */
function isInert(node: SyntaxNode, type: string): boolean {
  if (type === 'if_statement')
    return /^(?:\w+\.)?TYPE_CHECKING$/.test(node.child(1)?.text ?? '') && !node.childForFieldName('alternative')
  if (type !== 'expression_statement') return INERT.test(type)
  const isLone = node.childCount === 1 && /^(?:(?:concatenated_)?string|ellipsis)$/.test(node.firstChild?.type ?? '')
  return isLone && node.descendantsOfType('interpolation').length === 0
}

/** The grammar reads `type(self).count = 1` as a type alias, and both of its sides as types. */
function isInAssignment(visit: Visit | undefined): boolean {
  if (!visit) return false
  return visit.type === 'type_alias_statement' ? /^type\s*[([]/.test(visit.node.text) : isInAssignment(visit.parent)
}

function placementOf({ node, type, field, parent }: Visit, source: string): Placement | undefined {
  if (!parent || !node.isNamed) return undefined
  if (type === 'function_definition') {
    const first = node.childForFieldName('body')?.namedChildren.find((child) => !isInert(child, child.type))
    return first
      ? { kind: 'function', insert: (call) => ({ open: before(first, call, source) }) }
      : { kind: 'statement' }
  }
  if (parent.type === 'module' || (parent.type === 'block' && parent.parent?.type === 'class_definition'))
    return { kind: 'statement' }
  if (parent.type === 'block' && type !== 'case_clause')
    return { kind: 'statement', insert: (call) => ({ open: before(node, call, source) }) }
  const isChoice =
    (parent.type === 'conditional_expression' && node.previousSibling?.type !== 'if') ||
    (parent.type === 'boolean_operator' && field === 'right') ||
    (parent.type === 'elif_clause' && field === 'condition') ||
    (parent.type === 'lambda' && field === 'body')
  if (!isChoice) return undefined
  // A probe returns None.
  return {
    kind: 'branch',
    insert: (call) => ({ open: [node.startIndex, `(${call} or (`], close: [node.endIndex, '))'] }),
  }
}

/** A compound statement must start its line. */
function before({ type, startIndex }: SyntaxNode, call: string, source: string): Insertion {
  if (!COMPOUND.test(type)) return [startIndex, `${call}; `]
  return [startIndex, `${call}\n${source.slice(source.lastIndexOf('\n', startIndex - 1) + 1, startIndex)}`]
}
