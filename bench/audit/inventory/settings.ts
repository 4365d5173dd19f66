import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { parseYaml, readText, readYaml } from '../../files/index.js'
import { ARROWS } from '../../project/index.js'

export const DEFAULT_RUNS = 3
export const MOST_RUNS = 15
export const DEFAULT_MAX_CODE = 120_000

export interface AuditSettings {
  ambient: boolean
  runs: number
  /** More words to strip. */
  words: string[]
}

const KEY = 'bidirectional-differential'
const SETTING = /^\s*(?:- )?(ambient|default[-_]runs) ?: */i
const settingsSchema = z
  .object({
    [KEY]: z
      .object({
        ambient: z.union([z.boolean(), z.stringbool()], { error: 'give true or false' }).optional(),
        'default-runs': z.coerce.number().int().min(1).max(MOST_RUNS).optional(),
      })
      .nullable(),
  })
  .transform((settings) => settings[KEY])

const wordsSchema = z.array(z.union([z.string(), z.number().transform(String)]))
const strippingSchema = z.union([wordsSchema, z.record(z.string(), wordsSchema.nullable()), z.null()], {
  error: 'give a list of words, such as `words: [ledger, payout]`',
})
const STRIPPING_FOLDERS = ['.', ARROWS, `${ARROWS}/_experiments/${KEY}`]

export function readSettings(root: string): AuditSettings {
  const settings = readInstructions(root)
  return {
    ambient: settings?.ambient ?? true,
    runs: settings?.['default-runs'] ?? DEFAULT_RUNS,
    words: readWords(root),
  }
}

function readInstructions(root: string): z.output<typeof settingsSchema> {
  // A link needs no care, but CLAUDE.md may also just point to AGENTS.md in words, or be absent.
  for (const name of ['CLAUDE.md', 'AGENTS.md']) {
    const path = join(root, name)
    const yaml = existsSync(path) ? settingsBlock(readText(path, { what: 'instruction file' })) : null
    if (yaml !== null) return parseYaml(yaml, settingsSchema, path)
  }
  return null
}

/** The audit's own block under `## LID Experimental`, with every other line blanked so that errors keep their line. */
function settingsBlock(markdown: string): string | null {
  const lines = markdown.replaceAll('\t', '  ').split('\n')
  const heading = lines.findIndex((line) => /^#{1,6} +LID Experimental\b/i.test(line))
  if (heading < 0) return null
  const after = (from: number, test: (line: string) => boolean): number => {
    const found = lines.findIndex((line, index) => index > from && test(line))
    return found < 0 ? lines.length : found
  }
  const start = after(heading, (line) => line.trim().toLowerCase().startsWith(`${KEY}:`))
  if (start >= after(heading, (line) => /^#{2,6} /.test(line) && !line.includes(KEY))) return null
  const indent = lines[start]?.search(/\S/) ?? 0
  const end = after(start, (line) => /^\s*[^#\s]/.test(line) && line.search(/\S/) <= indent && !SETTING.test(line))
  // A Markdown formatter takes the indentation off unfenced lines, so a known setting counts without it.
  const plain = (line: string): string =>
    line.replace(SETTING, (_, name: string) => `${' '.repeat(indent + 2)}${name.replace('_', '-')}: `).toLowerCase()
  return lines
    .slice(0, end)
    .map((line, index) => (index >= start ? plain(line) : ''))
    .join('\n')
}

function readWords(root: string): string[] {
  return STRIPPING_FOLDERS.map((folder) => join(root, folder, 'bidiff-stripping.yaml'))
    .filter((path) => existsSync(path))
    .flatMap((path) => {
      const lists = readYaml(path, strippingSchema, { what: 'list of words to strip' }) ?? []
      return Array.isArray(lists) ? lists : Object.values(lists).flatMap((words) => words ?? [])
    })
}
