import { KEYWORD_NAMES } from './keywords.js'
import { splitLabel } from './label.js'

const SEPARATOR = ' | '
const BARE_KEYWORD = new RegExp(`^(?:${KEYWORD_NAMES})( NOT)?$`)

/** The texts of a table's row. A cell that holds a keyword alone speaks of the whole row. */
export function readRow(cells: readonly string[]): string[] {
  if (!cells.some((cell) => BARE_KEYWORD.test(cell))) return [...cells]
  const [first = '', ...rest] = cells.filter((cell) => cell !== '')
  return [(labelOfRow(first) === undefined ? [first, ...rest] : rest).join(SEPARATOR)]
}

/** The first cell, when it is a label such as `R-1` and no subject. */
export function labelOfRow(firstCell: string): string | undefined {
  const { label, rest } = splitLabel(`${firstCell}: x`)
  return rest === 'x' ? label : undefined
}

/** Splits a row that `readRow` kept whole into its text and its keyword; undefined for any other text. */
export function splitRow(text: string): { subject: string; negated: boolean } | undefined {
  const cells = text.split(SEPARATOR)
  const keyword = cells.find((cell) => BARE_KEYWORD.test(cell))
  if (keyword === undefined) return undefined
  return { subject: cells.filter((cell) => cell !== keyword).join(SEPARATOR), negated: keyword.endsWith('NOT') }
}
