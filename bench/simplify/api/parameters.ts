import type { Parameter } from '../../project/index.js'

const LITERAL = /^(?:-?\d[\d_.]*|True|False|None|'[^'\\]*'|"[^"\\]*")$/

/** How a call that the old parameters took can fail, or mean something else, with the new ones. */
export function parameterChanges(before: readonly Parameter[], after: readonly Parameter[]): string[] {
  const successors = before.map((parameter) => successorOf(parameter, before, after))
  const added = after.filter((parameter) => !successors.includes(parameter) && isRequired(parameter))
  return [
    ...before.flatMap((old, index) => changesTo(old, successors[index], before, after)),
    ...added.map(({ name }) => `has a new required parameter ${name}`),
  ]
}

/** The parameter of the same name or, failing that, a new name in the same place. */
function successorOf(old: Parameter, before: readonly Parameter[], after: readonly Parameter[]): Parameter | undefined {
  if (isVariadic(old)) return after.find(({ kind }) => kind === old.kind)
  const named = after.find((parameter) => parameter.name === old.name && !isVariadic(parameter))
  const placed = after[before.indexOf(old)]
  const isNew = placed !== undefined && !isVariadic(placed) && !before.some(({ name }) => name === placed.name)
  return named ?? (isNew ? placed : undefined)
}

function changesTo(
  old: Parameter,
  now: Parameter | undefined,
  before: readonly Parameter[],
  after: readonly Parameter[],
): string[] {
  const has = (kind: Parameter['kind']): boolean => after.some((parameter) => parameter.kind === kind)
  if (!now) {
    const absorbed = !isVariadic(old) && (!byKeyword(old) || has('keywords')) && (!byPosition(old) || has('rest'))
    return absorbed ? [] : [`lost its parameter ${old.name}`]
  }
  const changes: [happened: boolean, what: string][] = [
    [byKeyword(old) && now.name !== old.name, `was renamed to ${now.name}`],
    [byKeyword(old) && !byKeyword(now), 'became positional-only'],
    [byPosition(old) && !byPosition(now), 'became keyword-only'],
    [byPosition(old) && byPosition(now) && before.indexOf(old) !== after.indexOf(now), 'changed its position'],
    [!isRequired(old) && isRequired(now), 'lost its default'],
    [differentLiterals(old.default, now.default), `now defaults to ${now.default}, not ${old.default}`],
  ]
  return changes.filter(([happened]) => happened).map(([, what]) => `has a parameter ${old.name} that ${what}`)
}

export function differentLiterals(before = '', after = ''): boolean {
  const plain = (literal: string): string => literal.replace(/^['"]|['"]$/g, '"').replace(/(?<=\d)_(?=\d)/g, '')
  return LITERAL.test(before) && LITERAL.test(after) && plain(before) !== plain(after)
}

const isVariadic = ({ kind }: Parameter): boolean => kind === 'rest' || kind === 'keywords'
const isRequired = (parameter: Parameter): boolean => !isVariadic(parameter) && parameter.default === undefined
const byKeyword = ({ kind }: Parameter): boolean => kind === 'either' || kind === 'keyword'
const byPosition = ({ kind }: Parameter): boolean => kind === 'either' || kind === 'positional'
