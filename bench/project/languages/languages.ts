import { go } from './go.js'
import { java } from './java.js'
import { javascript } from './javascript/javascript.js'
import type { Language } from './language.js'
import { otherLanguages } from './others.js'
import { python } from './python/python.js'
import { rust } from './rust.js'

export const languages: readonly Language[] = [javascript, python, go, rust, java, otherLanguages]

export function languageFor(path: string): Language | undefined {
  return languages.find(({ extension }) => extension.test(path))
}

/** The paths that an import in the file `from` could mean, the likeliest first. */
export function pathsFor(from: string, specifier: string): string[] {
  return languageFor(from)?.imports?.pathsFor(from, specifier) ?? []
}

/** Every path that a file's imports could mean. Most of them do not exist. */
export function pathsImportedBy(path: string, text: string): string[] {
  const specifiers = languageFor(path)?.imports?.specifiersIn(text) ?? []
  return [...new Set(specifiers)].flatMap((specifier) => pathsFor(path, specifier))
}
