import { existsSync } from 'node:fs'
import { extname, join } from 'node:path'
import { readText } from '../files/index.js'
import { languageOf, type Language } from '../syntax/index.js'
import { runtimeOf } from './execute/targets.js'

const LANGUAGE_NAMES: Record<Language, string> = {
  typescript: 'TypeScript',
  tsx: 'TypeScript and React',
  javascript: 'JavaScript',
  python: 'Python',
  go: 'Go',
  rust: 'Rust',
  java: 'Java',
  cpp: 'C or C++',
}
const MANIFESTS = ['package.json', 'pyproject.toml', 'Cargo.toml']

/** What the project's manifest says that it is. */
export function projectDescription(root: string): string {
  const texts = MANIFESTS.map((name) => join(root, name))
    .filter((path) => existsSync(path))
    .map((path) => readText(path, { what: 'manifest' }))
  return /^[ \t]{0,4}"?description"? ?[:=] ?"([^"\n]{1,200})"/m.exec(texts.join('\n'))?.[1] ?? ''
}

/** The one line about the codebase that the A direction gets. It names the language, and nothing in the code. */
export function codebaseLine(files: readonly string[], description: string): string {
  // Across languages, A writes in the one that will be run.
  const language = [...files.filter(runtimeOf), ...files].map(languageOf).find(Boolean)
  const written = language
    ? `in ${LANGUAGE_NAMES[language]}`
    : `in the language of ${extname(files[0] ?? '') || 'script'} files`
  return `a project written ${written}. ${description.replace(/\s+/g, ' ')}`.trim()
}
