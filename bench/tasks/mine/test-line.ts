import { shellQuote } from '../../text/index.js'

const RUNNABLE =
  /(?:^|\/)(?:tests?(?:[-_][^/]*)?|[^/]+[._-](?:test|spec))\.\w+$|(?:^|\/)(?:tests?|spec|__tests__)\/[^/]+\.[cm]?[jt]sx?$/
const CODE = /\.(?:[cm]?[jt]sx?|coffee|py|rb|go|rs|php|pl|lua|exs|dart|java|kt|cs|swift|c|cc|cpp|sh|bats)$/

/** A file that a runner can be given, unlike a snapshot, a helper or data. */
export function isRunnableTest(path: string): boolean {
  return RUNNABLE.test(path) && CODE.test(path)
}

/** Puts the test files in the place of `{tests}`. */
export function withTestFiles(line: string, files: readonly string[]): string {
  const words = [...new Set(files)].map((path) => shellQuote(path.startsWith('-') ? `./${path}` : path))
  return line.replaceAll('{tests}', () => words.join(' '))
}
