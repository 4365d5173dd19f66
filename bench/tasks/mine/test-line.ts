import { shellQuote } from '../../text/index.js'

/** Puts the test files in the place of `{tests}`. */
export function withTestFiles(line: string, files: readonly string[]): string {
  const words = [...new Set(files)].map((path) => shellQuote(path.startsWith('-') ? `./${path}` : path))
  return line.replaceAll('{tests}', () => words.join(' '))
}
