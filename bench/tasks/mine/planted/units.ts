import {
  definitionNodesIn,
  indentAt,
  type Span,
  type Splice,
  type SyntaxNode,
  type SyntaxTree,
} from '../../../syntax/index.js'
import { slipsIn, type Slip } from './faults.js'

/** A named function that lies in no other, or a method. Its span is its body. */
export interface Unit extends Span {
  path: string
  name: string
  /** Its class. */
  owner: string | null
  /** Its body, less the docstring. */
  code: string
  /** Puts a stub in the place of that code; undefined where a stub would not compile. */
  stub: Splice | undefined
  slips: Slip[]
}

export function unitsIn(path: string, tree: SyntaxTree): Unit[] {
  const units: Unit[] = []
  for (const { definition, node } of definitionNodesIn(tree)) {
    const { name, kind, parent } = definition
    const body = node.childForFieldName('body')
    if (!body || name === null || (kind !== 'function' && kind !== 'method')) continue
    if (body.startIndex < (units.at(-1)?.end ?? 0)) continue
    const stub = name === 'constructor' ? undefined : stubFor(body, tree)
    units.push({
      path,
      name,
      owner: kind === 'method' ? parent : null,
      start: body.startIndex,
      end: body.endIndex,
      code: stub ? tree.source.slice(stub.start, stub.end) : body.text,
      stub,
      slips: slipsIn(body, tree),
    })
  }
  return units
}

function stubFor(body: SyntaxNode, { language, source }: SyntaxTree): Splice | undefined {
  const [first, second] = body.type.endsWith('block') ? body.namedChildren : []
  if (!first) return undefined
  const end = body.lastNamedChild?.endIndex ?? body.endIndex
  if (language !== 'python') return { start: first.startIndex, end, text: "throw new Error('Not implemented');" }
  const hasDocstring = first.type === 'expression_statement' && first.firstChild?.type === 'string'
  if (hasDocstring && !second) return undefined
  // Comments above the first statement lie outside the block, and tell how the body worked.
  const lead = body.parent?.children.find(({ type }) => type === 'comment')
  const startsLine = lead && source[lead.startIndex - indentAt(source, lead.startIndex).length - 1] === '\n'
  const start = (hasDocstring ? second : startsLine ? lead : first)?.startIndex ?? first.startIndex
  return { start, end, text: 'raise NotImplementedError' }
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_$#]+/gu))
}
