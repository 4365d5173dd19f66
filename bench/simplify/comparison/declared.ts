// Reads a type, as TypeScript, JSDoc or Python writes it. What it does not understand allows no value.
import { ANY, exactly, INTEGER, NOTHING, STRING, union, type Domain, type Field, type Wrap } from './domain.js'
import { atom } from './values.js'

export interface TypeScope {
  isPython: boolean
  /** The text of an alias or an interface. */
  lookUp: (name: string) => string | undefined
}

const TOKEN = /"[^"]*"|'[^']*'|-?\d[\d.]*|[\w$]+(?:\.\w+)*|\.\.\.|=>|\S/g
const COMMENT = /\/\*[^]*?\*\/|(?<![:'"])\/\/.*/g
const DEEPEST = 5

const SIMPLE = new Map<string, Domain>(
  Object.entries({
    'string str': STRING,
    'number int': INTEGER,
    float: { kind: 'number', fractions: true },
    'boolean bool': { kind: 'boolean' },
    'null None': exactly(null),
    'true True': exactly(true),
    'false False': exactly(false),
    undefined: exactly(atom('undefined')),
    'any unknown Any *': ANY,
  } satisfies Record<string, Domain>).flatMap(([names, domain]) => names.split(' ').map((name) => [name, domain])),
)

const LISTS: [RegExp, Wrap[]][] = [
  [/^(?:(?:Readonly)?Array|[Ll]ist|(?:Mutable)?Sequence|Collection)$/, ['array']],
  [/^(?:(?:Readonly)?Set|set)$/, ['set']],
  [/^Iterable$/, ['array', 'iterator']],
  [/^(?:(?:Iterable)?Iterator|Generator)$/, ['iterator']],
]

class NotUnderstood extends Error {}

export function declaredDomain(text: string, scope: TypeScope, depth = 0): Domain {
  const tokens = [...(text.replace(COMMENT, '').match(TOKEN) ?? [])]
  const take = (...wanted: string[]): boolean => wanted.includes(tokens[0] ?? '') && tokens.shift() !== undefined
  const next = (): string => tokens.shift() ?? fail()

  const type = (isLiteral = !scope.isPython): Domain => {
    take('|')
    const options = [postfix(isLiteral)]
    while (take('|')) options.push(postfix(isLiteral))
    return union(options)
  }
  const postfix = (isLiteral: boolean): Domain => {
    take('readonly')
    let domain = primary(isLiteral)
    while (take('[')) domain = take(']') ? { kind: 'list', wrap: 'array', item: domain } : fail()
    return domain
  }
  const listUntil = (end: string, isLiteral?: boolean): Domain[] => {
    const items = []
    while (!take(end)) {
      items.push(type(isLiteral))
      take(',')
    }
    return items
  }
  const object = (): Domain => {
    const fields: Field[] = []
    let rest: Domain | undefined
    while (!take('}')) {
      take('readonly')
      if (take('[')) rest = next() && take(':') && take('string') && take(']') && take(':') ? type() : fail()
      else
        fields.push({
          name: next().replace(/^['"]|['"]$/g, ''),
          optional: take('?'),
          domain: take(':') ? type() : fail(),
        })
      take(';', ',')
    }
    return { kind: 'object', fields, ...(rest && { rest }) }
  }
  const primary = (isLiteral: boolean): Domain => {
    const token = next()
    if (token === '(') return union(listUntil(')'))
    if (token === '[') return { kind: 'tuple', wrap: 'array', items: listUntil(']') }
    if (token === '{') return object()
    if (token === '...') return exactly(atom('ellipsis'))
    if (/^-?\d/.test(token)) return exactly(Number(token))
    if (/^['"]/.test(token))
      return isLiteral ? exactly(token.slice(1, -1)) : declaredDomain(token.slice(1, -1), scope, depth + 1)
    const name = token.split('.').at(-1) ?? ''
    const parts = take(scope.isPython ? '[' : '<')
      ? listUntil(scope.isPython ? ']' : '>', name === 'Literal' || undefined)
      : []
    return named(name, parts, scope, depth)
  }

  try {
    const domain = depth > DEEPEST ? NOTHING : type()
    return tokens.length === 0 ? domain : NOTHING
  } catch (error) {
    if (error instanceof NotUnderstood) return NOTHING
    throw error
  }
}

function named(name: string, parts: Domain[], scope: TypeScope, depth: number): Domain {
  const [first = ANY, second = ANY] = parts
  const alias = scope.lookUp(name)
  if (alias !== undefined) return parts.length === 0 ? declaredDomain(alias, scope, depth + 1) : NOTHING
  const wraps = LISTS.find(([names]) => names.test(name))?.[1]
  if (wraps) return union(wraps.map((wrap) => ({ kind: 'list', wrap, item: first })))
  if (/^(?:Record|[Oo]bject|[Dd]ict|(?:Mutable)?Mapping)$/.test(name))
    return /^(?:string|any)$/.test(first.kind) ? { kind: 'object', fields: [], rest: second } : NOTHING
  if (/^[Tt]uple$/.test(name)) {
    const isOpen = parts.length === 0 || JSON.stringify(second).includes('ellipsis')
    return isOpen ? { kind: 'list', wrap: 'tuple', item: first } : { kind: 'tuple', wrap: 'tuple', items: parts }
  }
  if (name === 'Partial' && first.kind === 'object')
    return { ...first, fields: first.fields.map((field) => ({ ...field, optional: true })) }
  if (name === 'Optional') return union([first, exactly(null)])
  return /^(?:Union|Literal|Readonly)$/.test(name) ? union(parts) : (SIMPLE.get(name) ?? NOTHING)
}

function fail(): never {
  throw new NotUnderstood()
}
