import { createRequire } from 'node:module'
import type * as Jsonc from 'jsonc-parser'

// Loaded on first use: valid JSON does not need it.
const load: (name: 'jsonc-parser') => typeof Jsonc = createRequire(import.meta.url)

const QUOTES = 'Put names and text in double quotes.'
const PROBLEMS: Partial<Record<ReturnType<typeof Jsonc.printParseErrorCode>, string>> = {
  InvalidCommentToken: 'it has no comments. Remove this one.',
  PropertyNameExpected: `a name is missing. ${QUOTES}`,
  ValueExpected: 'a value is missing. Add one, or write null.',
  ColonExpected: 'a colon is missing. Add one after the name.',
  CommaExpected: 'a comma is missing. Add one after the previous value.',
  EndOfFileExpected: 'more follows the end of the value. Remove it, or put the values in one list.',
  InvalidEscapeCharacter: 'a backslash starts no valid escape. Double it.',
  InvalidUnicode: '\\u is not followed by four hex digits. Double the backslash.',
  InvalidCharacter: 'text holds a tab or another control character. Write it as an escape, such as \\t.',
  UnexpectedEndOfString: 'text has no closing quote on this line. Add one, and write a line break as \\n.',
}

/** The first syntax error in text that is not JSON: its offset, and the problem with its cure. */
export function firstJsonError(text: string): { offset: number; problem: string } {
  const { printParseErrorCode, visit } = load('jsonc-parser')
  let first = { offset: 0, problem: 'it cannot be parsed. Check its brackets.' }
  const onError = (code: Jsonc.ParseErrorCode, offset: number, length: number): never => {
    const problem = explain(text, offset, length, printParseErrorCode(code))
    first = { offset: Math.min(offset, text.trimEnd().length), problem }
    throw new SyntaxError(problem)
  }
  try {
    visit(text, { onError }, { disallowComments: true })
  } catch {
    // `onError` ends the walk. So does very deep nesting, which overflows the stack.
  }
  return first
}

function explain(text: string, offset: number, length: number, code: keyof typeof PROBLEMS): string {
  const next = text.slice(offset, offset + 20)
  const isCutOff = code === 'UnexpectedEndOfString' && offset + length >= text.trimEnd().length
  if (length === 0 || isCutOff) return 'it ends too soon. Check that the whole of it was written.'
  if (/^(?:NaN|-?Infinity)/.test(next)) return 'it has no NaN or Infinity. Write null.'
  if (/^[}\]]/.test(next) && text.slice(0, offset).trimEnd().endsWith(','))
    return 'remove the comma before this bracket.'
  if (next.startsWith('\u00a0')) return 'this line holds a no-break space. Type a plain space in its place.'
  const cure = code === 'InvalidSymbol' ? QUOTES : 'Fix the syntax there.'
  return PROBLEMS[code] ?? `${JSON.stringify(next.slice(0, length))} is not expected. ${cure}`
}
