import { extname, resolve } from 'node:path'
import { InputError, MEBIBYTE, readText } from '../../files/index.js'
import { definitionsIn, languageOf, withTree } from '../../syntax/index.js'
import type { Culprit } from './gap-map.js'

export interface LiveSource {
  /** Undefined when the file cannot be read. */
  code: string | undefined
  language: string
  /** Says what is shown when that is not the function. */
  note?: string
}

const MOST_CHARACTERS = 20_000

/** The function as it is on disk now. Where it cannot be picked out, the file stands in for it. */
export async function liveSource(root: string, culprit: Culprit): Promise<LiveSource> {
  const language = extname(culprit.file).slice(1).replace(/\W/g, '')
  let text: string
  try {
    text = readText(resolve(root, culprit.file), { what: 'source file', maxBytes: 4 * MEBIBYTE })
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return { code: undefined, language, note: `The source is unavailable: ${error.message}` }
  }
  const grammar = languageOf(culprit.file)
  const definitions = grammar ? await withTree(grammar, text, definitionsIn) : []
  const found = definitions.find(
    ({ name, parent }) => culprit.function === name || culprit.function === `${parent}.${name}`,
  )
  if (found) return { code: text.slice(text.lastIndexOf('\n', found.start) + 1, found.end), language }
  const part = text.length > MOST_CHARACTERS ? 'the start of its file' : 'its whole file'
  return { code: text.slice(0, MOST_CHARACTERS), language, note: `The function was not found, so this is ${part}.` }
}
