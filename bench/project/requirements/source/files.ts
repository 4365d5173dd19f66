import { readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { InputError, MEBIBYTE, readText } from '../../../files/index.js'
import { compareText } from '../../../text/index.js'
import type { Spec } from './spec.js'

const MAX_BYTES = 8 * MEBIBYTE
const SPEC_FILE = /\.(?:md|mdx|markdown|rst|txt|ears|json|ya?ml)$/i
const NOT_A_SPEC = /\.requirements\.json$|^(?:readme|licen[cs]e|changelog|package|tsconfig)\b/i

export function readSpec(path: string): Spec {
  const text = readText(path, { what: 'spec', maxBytes: MAX_BYTES })
  if (text.includes('\0')) throw new InputError(`${path}: this spec is not text. Give Markdown, text, JSON or YAML.`)
  // Word processors and web pages turn spaces into no-break spaces, and terminals add colour codes.
  return { name: path, text: stripVTControlCharacters(text).replaceAll('\u00a0', ' '), path }
}

/** The specs anywhere under a folder, but for the `skipped` folders. */
export function findSpecs(folder: string, skipped: readonly string[]): string[] {
  const found = specsUnder(folder, new Set(skipped.map((path) => resolve(path))))
  if (found.length > 0) return found
  throw new InputError(`${folder}: this folder holds no spec. Add a .md, .rst, .txt, .json or .yaml file.`)
}

function specsUnder(folder: string, skipped: ReadonlySet<string>): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .toSorted((a, b) => compareText(a.name, b.name))
    .flatMap((entry) => {
      const { name } = entry
      if (name === 'node_modules' || (name.startsWith('.') && name !== '.kiro')) return []
      if (entry.isDirectory()) return skipped.has(resolve(folder, name)) ? [] : specsUnder(join(folder, name), skipped)
      return SPEC_FILE.test(name) && !NOT_A_SPEC.test(name) ? [join(folder, name)] : []
    })
}
