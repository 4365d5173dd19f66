import type { SyntaxNode } from '../../syntax/index.js'

export interface Parameter {
  name: string
  kind: 'positional' | 'keyword' | 'rest' | 'keywords'
  optional: boolean
  /** As the source or its JSDoc writes it. For a `rest`, the type of the whole list. */
  type?: string
  /** Its default, if that is a plain literal. */
  fallback?: null | boolean | number | string
  /** The names in `{ a, b }`. */
  fields?: string[]
}

const WORDS = new Map(Object.entries({ None: null, null: null, True: true, true: true, False: false, false: false }))

/** `doc` is the comment before the function. */
export function parametersOf(node: SyntaxNode, isPython: boolean, doc: string): Parameter[] {
  const single = node.childForFieldName('parameter')
  const nodes = single ? [single] : (node.childForFieldName('parameters')?.namedChildren ?? [])
  const all = nodes.filter(
    ({ type, text }) => !/^(?:comment|positional_separator)$/.test(type) && !/^this\b/.test(text),
  )
  const star = isPython ? all.findIndex(({ text }) => /^\*(?!\*)/.test(text)) : -1
  const parameters = all.flatMap((each, at) =>
    each.type === 'keyword_separator' ? [] : [parameterOf(each, star >= 0 && at > star, isPython, doc)],
  )
  const readsArguments = !isPython && /\barguments\b/.test(node.text) && parameters.at(-1)?.kind !== 'rest'
  return readsArguments ? [...parameters, { name: 'arguments', kind: 'rest', optional: true }] : parameters
}

function parameterOf(node: SyntaxNode, isAfterStar: boolean, isPython: boolean, doc: string): Parameter {
  const inner = ['pattern', 'left', 'name'].map((field) => node.childForFieldName(field)).find(Boolean)
  const pattern = inner ?? (node.type === 'typed_parameter' ? node.firstNamedChild : null) ?? node
  const [, stars = '', name = ''] = /^(\*{1,2}|\.\.\.)?([^]*)$/.exec(pattern.text) ?? []
  const kind = stars === '**' ? 'keywords' : stars ? 'rest' : isAfterStar ? 'keyword' : 'positional'
  const value = (node.childForFieldName('value') ?? node.childForFieldName('right'))?.text
  const documented = [...doc.matchAll(/@param\s+\{(.+?)\}\s+\[?([\w$]+)(?![\w$.])/g)].find(
    (match) => match[2] === name,
  )?.[1]
  // JSDoc's `Object` says nothing of the fields, which the lines after it list.
  const written =
    node.childForFieldName('type')?.text.replace(/^:\s*/, '') ??
    (/^object$/i.test(documented ?? '') ? undefined : documented)
  const type =
    kind === 'keywords' ? undefined : isPython && kind === 'rest' && written ? `tuple[${written}, ...]` : written
  const fallback = value === undefined ? undefined : literalOf(value)
  const fields =
    pattern.type === 'object_pattern'
      ? pattern.descendantsOfType('shorthand_property_identifier_pattern').map(({ text }) => text)
      : undefined
  return {
    name,
    kind,
    optional: value !== undefined || stars !== '' || node.type === 'optional_parameter',
    type,
    fallback,
    fields,
  }
}

function literalOf(text: string): Parameter['fallback'] {
  if (/^-?\d+(?:\.\d+)?$/.test(text)) return Number(text)
  return /^(['"])[^'"\\]*\1$/.test(text) ? text.slice(1, -1) : WORDS.get(text)
}
