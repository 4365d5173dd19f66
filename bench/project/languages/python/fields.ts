import type { SyntaxNode } from '../../../syntax/index.js'
import type { Parameter } from '../surface.js'

const MAKES_CONSTRUCTOR = /^@(?:[\w.]+\.)?(?:dataclass|define|frozen|mutable)\b/
const FIELD_CALL = /^(?:\w+\.)?[Ff]ield$/

/** The parameters that a dataclass, an attrs class or a named tuple takes for its own fields. */
export function fieldsOf(
  node: SyntaxNode,
  statements: readonly SyntaxNode[],
  bases: string[],
): Parameter[] | undefined {
  const decorators = node.parent?.type === 'decorated_definition' ? node.parent.namedChildren : []
  const options = decorators.find(({ text }) => MAKES_CONSTRUCTOR.test(text))?.text
  if (options === undefined ? !bases.some((base) => /\bNamedTuple$/.test(base)) : /\binit\s*=\s*False/.test(options))
    return undefined
  let isKeywordOnly = /\bkw_only\s*=\s*True/.test(options ?? '')
  return statements.flatMap((statement): Parameter[] => {
    const type = statement.type === 'assignment' ? statement.childForFieldName('type')?.text : undefined
    isKeywordOnly ||= /\bKW_ONLY$/.test(type ?? '')
    if (type === undefined || /\b(?:ClassVar|KW_ONLY)\b/.test(type)) return []
    const settings = settingsOf(statement.childForFieldName('right'))
    if (settings.get('init') === 'False') return []
    const byKeyword = settings.has('kw_only') ? settings.get('kw_only') === 'True' : isKeywordOnly
    const value = settings.get('default') ?? settings.get('default_factory') ?? settings.get('factory')
    const name = statement.childForFieldName('left')?.text ?? ''
    return [{ name, kind: byKeyword ? 'keyword' : 'either', ...(value !== undefined && { default: value }) }]
  })
}

/** The arguments of `field(…)`. Any other value is the default. */
function settingsOf(value: SyntaxNode | null): Map<string, string> {
  if (!value) return new Map()
  if (!FIELD_CALL.test(value.childForFieldName('function')?.text ?? '')) return new Map([['default', value.text]])
  return new Map(
    value
      .childForFieldName('arguments')
      ?.namedChildren.map((argument) => [
        argument.childForFieldName('name')?.text ?? 'default',
        (argument.childForFieldName('value') ?? argument).text,
      ]),
  )
}
