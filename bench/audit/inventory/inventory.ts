import {
  citationResolver,
  INDEX,
  readProjectSpecs,
  testFilesIn,
  treeInFolder,
  type IsTest,
  type ProjectRequirement,
  type Segment,
} from '../../project/index.js'
import { compareText, groupBy, listSome } from '../../text/index.js'
import { listFiles, readTagged, type Project } from './files.js'
import { linkedSites } from './links.js'
import { sitesIn, type Site } from './sites.js'

export interface Requirement extends ProjectRequirement {
  sites: Site[]
}

/** An ID that a tag cites and no spec defines. */
export interface Orphan {
  id: string
  sites: Site[]
}

export interface Inventory extends Project {
  segments: Segment[]
  requirements: Requirement[]
  orphans: Orphan[]
  warnings: string[]
}

const NOT_CODE =
  /\.(?:txt|rst|adoc|jsonl?|csv|log|lock|map|diff|patch|ipynb|snap|min\.js)$|^docs\/.*\.md$|^intentbench\.\w+\.yaml$/i

/** Every requirement of a project, with its segment and the code that cites it. No model is involved. */
export async function readInventory(root: string, specs: readonly string[] = []): Promise<Inventory> {
  const { segments, requirements: defined, warnings } = readProjectSpecs(root, specs)
  const files = await listFiles(root)
  const warn = (message: string): void => void warnings.push(message)
  const ids = new Set(defined.map(({ id }) => id))
  const isTest = testFilesIn(treeInFolder(root, files))
  const sites = await readSites(root, codeFilesIn(files), [...ids], isTest)
  for (const [id, linked] of await linkedSites(root, [...ids], { paths: files, isTest, warn }))
    sites.set(id, [...(sites.get(id) ?? []), ...linked])
  const requirements = defined.map((requirement) => ({ ...requirement, sites: sites.get(requirement.id) ?? [] }))
  const orphans = [...sites].flatMap(([id, cited]) => (ids.has(id) ? [] : [{ id, sites: cited }]))
  const byName = groupBy([...ids], (id) => id.replace(/.*\//, ''))
  for (const { id, sites: cited } of orphans) {
    const meant = byName.get(id)
    if (meant)
      warn(`${cited[0]?.file}:${cited[0]?.tagLine}: several specs have ${id}. Write one of ${listSome(meant)}.`)
  }
  return { root, files, segments, requirements, orphans: orphans.toSorted((a, b) => compareText(a.id, b.id)), warnings }
}

export function codeFilesIn(files: readonly string[]): string[] {
  // A folder with an overlay of its own is another project, whose tags cite its own specs.
  const nested = files.filter((file) => file.endsWith(`/${INDEX}`)).map((file) => file.slice(0, -INDEX.length))
  return files.filter((file) => !NOT_CODE.test(file) && !nested.some((folder) => file.startsWith(folder)))
}

export function hasCode({ sites }: Requirement): boolean {
  return sites.some(({ test }) => !test)
}

export function hasTest({ sites }: Requirement): boolean {
  return sites.some(({ test }) => test)
}

async function readSites(root: string, files: string[], ids: string[], isTest: IsTest): Promise<Map<string, Site[]>> {
  const resolve = citationResolver(ids)
  const sites = new Map<string, Site[]>()
  for (const file of files) {
    const source = await readTagged(root, file)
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
