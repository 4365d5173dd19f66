import { proseLines, type Citation, type IsTest } from '../../project/index.js'
import { languageOf, parserFor } from '../../syntax/index.js'
import { plainRegionAt } from './plain-regions.js'
import type { Region } from './regions.js'
import { tagsIn, type Tag } from './tags.js'
import { isTestModule } from './test-code.js'
import { regionsAt } from './window.js'

export interface Site extends Region {
  /** Relative to the project, with forward slashes. */
  file: string
  /** For confirmed code, which has no tag, its first line. */
  tagLine: number
  /** Only confirmed code has it; null for a whole file. */
  symbol?: string | null
}

export interface TaggedSite {
  site: Site
  citations: Citation[]
}

/** Each tag in a file, with the code that it covers. */
export async function sitesIn(file: string, source: string, isTest: IsTest): Promise<TaggedSite[]> {
  const tags = tagsIn(source)
  if (tags.length === 0) return []
  const rows = rowsOf(source, tags)
  const regions = await regionsOf(file, source, tags, rows)
  const inTestFile = isTest(file) || isTestModule(file, source)
  return tags.flatMap(({ citations }, index) => {
    const region = regions[index]
    if (!region) return []
    return [{ citations, site: { file, ...region, test: region.test || inTestFile, tagLine: (rows[index] ?? 0) + 1 } }]
  })
}

async function regionsOf(file: string, source: string, tags: Tag[], rows: number[]): Promise<(Region | null)[]> {
  const language = languageOf(file)
  const offsets = tags.map(({ offset }) => offset)
  if (language) return regionsAt(await parserFor(language), language, source, offsets)
  const lines = source.split('\n')
  // Markdown mostly talks about tags. Only a comment of its own, outside any example, is one.
  const prose = /\.(?:mdx?|markdown)$/i.test(file) ? proseLines(source) : null
  return offsets.map((offset, index) => {
    const row = rows[index] ?? 0
    return prose && !prose[row]?.startsWith('<!--') ? null : plainRegionAt({ file, source, lines }, offset, row)
  })
}

/** The row of each tag, counted from 0 in one pass. */
function rowsOf(source: string, tags: Tag[]): number[] {
  let row = 0
  let lineEnd = source.indexOf('\n')
  return tags.map(({ offset }) => {
    for (; lineEnd >= 0 && lineEnd < offset; row++) lineEnd = source.indexOf('\n', lineEnd + 1)
    return row
  })
}
