import { shellQuote } from '../../text/words.js'

const RUNNABLE =
  /(?:^|\/)(?:tests?(?:[-_][^/]*)?|[^/]+[._-](?:test|spec))\.\w+$|(?:^|\/)(?:tests?|spec|__tests__)\/[^/]+\.[cm]?[jt]sx?$/

/** A file that a runner can be given, unlike a snapshot, a helper or data. */
export function isRunnableTest(path: string): boolean {
  return RUNNABLE.test(path) && !/\.(?:json|ya?ml|txt|md|snap|csv|xml|toml)$/.test(path)
}

/** Puts the test files in the place of `{tests}`. */
export function withTestFiles(line: string, files: readonly string[]): string {
  const words = [...new Set(files)].map((path) => shellQuote(path.startsWith('-') ? `./${path}` : path))
  return line.replaceAll('{tests}', () => words.join(' '))
}
