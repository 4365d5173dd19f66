import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { kindOf, readText } from '../../files/index.js'
import { compareText } from '../../text/index.js'
import { listFiles, readTagged, requireProject } from './files.js'
import { citationResolver } from './ids.js'
import { INDEX, readOverlay, type Segment } from './overlay.js'
import { segmentFinder, specPathsOf } from './segments.js'
import { testFilesIn, treeInFolder } from '../../project/index.js'
import { sitesIn, type Site } from './sites.js'
import { definitionsIn, overviewTest, unreadLines, type Definition } from './spec-file.js'

export interface Requirement extends Definition {
  segment: string
  sites: Site[]
}

/** An ID that a tag cites and no spec defines. */
export interface Orphan {
  id: string
  sites: Site[]
}

export interface Inventory {
  root: string
  files: string[]
  segments: Segment[]
  requirements: Requirement[]
  orphans: Orphan[]
  warnings: string[]
}

const SPEC_FILE = /^docs\/(?:specs\/.*|intent\/(?:.*[-/])?specs)\.md$/i
const NOT_CODE = /\.(?:txt|rst|adoc|jsonl?|csv|log|lock|map|diff|patch|ipynb|snap|min\.js)$|^docs\/.*\.md$/i

/** Every requirement of a project, with its segment and the code that cites it. No model is involved. */
export async function readInventory(root: string): Promise<Inventory> {
  requireProject(root)
  const segments = readOverlay(root)
  const files = await listFiles(root)
  const warnings: string[] = []
  const warn = (message: string): void => void warnings.push(message)
  const named = segments.flatMap(specPathsOf).filter((file) => !file.startsWith('..'))
  const specFiles = [...new Set([...usualSpecFiles(root), ...named])].filter(
    (file) => kindOf(join(root, file)) === 'file',
  )
  const definitions = readDefinitions(root, specFiles, warn)
  if (definitions.size === 0) warn('No requirement was found in docs/specs/*.md or docs/intent/**/*-specs.md.')
  const sites = await readSites(root, files, [...definitions.keys()], warn)
  const segmentOf = segmentFinder(segments, specFiles)
  const requirements = [...definitions.values()].map((definition) => ({
    ...definition,
    segment: segmentOf(definition.id, definition.spec.file),
    sites: sites.get(definition.id) ?? [],
  }))
  const orphans = [...sites].flatMap(([id, cited]) => (definitions.has(id) ? [] : [{ id, sites: cited }]))
  return { root, files, segments, requirements, orphans: orphans.toSorted((a, b) => compareText(a.id, b.id)), warnings }
}

/** Read from the disk, not from git: some projects keep their specs out of the repository. */
function usualSpecFiles(root: string): string[] {
  return ['docs/specs', 'docs/intent']
    .filter((folder) => kindOf(join(root, folder)) === 'folder')
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((file) => `${folder}/${file}`),
    )
    .filter((file) => SPEC_FILE.test(file))
    .toSorted(compareText)
}

function readDefinitions(root: string, files: string[], warn: (message: string) => void): Map<string, Definition> {
  const definitions = new Map<string, Definition>()
  const overview: Definition[] = []
  const placeOf = ({ spec }: Definition): string => `${spec.file}:${spec.startLine}`
  for (const file of files) {
    const markdown = readText(join(root, file), { what: 'spec file' })
    const defined = definitionsIn(markdown, file)
    for (const line of unreadLines(markdown, defined)) {
      warn(`${file}:${line}: no ID opens this requirement, so it is left out. Write: - [x] **AUTH-001**: text`)
    }
    const isOverview = overviewTest(markdown)
    for (const found of defined) {
      const earlier = definitions.get(found.id)
      if (isOverview(found)) overview.push(found)
      else if (!earlier || (earlier.marker === null && found.marker !== null)) definitions.set(found.id, found)
      else if (found.marker !== null) {
        warn(
          `${placeOf(found)}: ${found.id} is already defined at ${placeOf(earlier)}, which counts. Give one a new ID.`,
        )
      }
    }
  }
  for (const row of overview) if (!definitions.has(row.id)) definitions.set(row.id, row)
  return definitions
}

async function readSites(
  root: string,
  files: string[],
  ids: string[],
  warn: (message: string) => void,
): Promise<Map<string, Site[]>> {
  const resolve = citationResolver(ids)
  // A folder with an overlay of its own is another project, whose tags cite its own specs.
  const nested = files.filter((file) => file.endsWith(`/${INDEX}`)).map((file) => file.slice(0, -INDEX.length))
  const isTest = testFilesIn(treeInFolder(root, files))
  const sites = new Map<string, Site[]>()
  for (const file of files) {
    if (NOT_CODE.test(file) || nested.some((folder) => file.startsWith(folder))) continue
    const source = readTagged(root, file, warn)
    const seen = new Set<string>()
    for (const { site, citations } of source === null ? [] : await sitesIn(file, source, isTest)) {
      for (const id of citations.flatMap(resolve)) {
        const key = `${id} ${site.startLine} ${site.endLine}`
        if (seen.has(key)) continue
        seen.add(key)
        if (!sites.get(id)?.push(site)) sites.set(id, [site])
      }
    }
  }
  return sites
}
