import { basename, isAbsolute } from 'node:path'
import { kindOf } from './task/load.js'

const INTERPRETER = /^(?:(?:ba|da|z)?sh|node|python[\d.]*|ruby|perl|bun|deno|tsx)$/
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"';|&<>()])+/g

/** The words of a shell line, unquoted, from its first program on. */
function wordsOf(line: string): string[] {
  const words = (line.match(WORD) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
  return words.slice(words.findIndex((word) => !/^\w+=/.test(word)))
}

/** The program that a shell line starts with. */
export function programOf(line: string): string | undefined {
  return wordsOf(line)[0]
}

/** The program or script that a line starts by its absolute path. The sandbox must show it, or nothing would run. */
export function scriptsIn(line: string): string[] {
  const [program = '', ...rest] = wordsOf(line)
  const script = INTERPRETER.test(basename(program)) ? rest.find((word) => !word.startsWith('-')) : undefined
  return [program, script ?? ''].filter((path) => isAbsolute(path) && kindOf(path) === 'file')
}
