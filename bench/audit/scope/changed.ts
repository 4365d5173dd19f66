import type { StructuredPatchHunk } from 'diff'
import { git, resolveCommit } from '../../workspace/index.js'
import { citationResolver, testFilesIn, type Citation, type ProjectTree } from '../../project/index.js'
import { contextFinder } from '../context.js'
import { codeFilesIn, type Inventory, type Requirement } from '../inventory/inventory.js'
import { sitesIn } from '../inventory/sites.js'
import { tagsIn } from '../inventory/tags.js'
import type { Place } from '../result.js'
import { overlaps, type Subject } from '../subject.js'
import { changedLinks } from './changed-links.js'
import { treeAt } from './old-tree.js'

const DIFF = [
  '-c',
  'core.quotePath=false',
  'diff',
  '--unified=0',
  '--inter-hunk-context=0',
  '--relative',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--submodule=short',
  '--find-renames',
  '--src-prefix=a/',
  '--dst-prefix=b/',
]

/** A removed Markdown line that continued a list item: `-  and retry once.`, but not `-  - [x] NEXT-002`. */
const DELETED_CONTINUATION = /^-(?:[ \t]+(?![ \t]|[-*+] .?\[)|\p{L})/u
/** Removed lines that were an OpenSpec or spec-kit scenario, or one of its steps. */
const DELETED_SCENARIO = /^-(?:#{4} +Scenario\b|(?:[-*+]|\d+\.) +\*\*(?:given|when|then|and)\b)/i

export type Touched = Requirement & Pick<Subject, 'codeRemoved' | 'codeCut' | 'candidates'>

/** The requirements whose text, code, context or tests differ between the working tree and the point where it left `ref`. */
export async function touchedSince(ref: string, inventory: Inventory): Promise<Touched[]> {
  const { root } = inventory
  const requirements: Touched[] = inventory.requirements
  const commit = await resolveCommit(root, ref)
  const base = (await git(['merge-base', commit, 'HEAD'], { cwd: root }).catch(() => commit)).trim()
  const [diff, untracked, { altered, unseen }] = await Promise.all([
    git([...DIFF, base, '--', '.'], { cwd: root }),
    git(['ls-files', '-z', '--others', '--exclude-standard'], { cwd: root }),
    alteredSince(base, root),
  ])
  const { changes, removed, cutFiles } = await readDiff(diff)
  const oldTree = await treeAt(base, root, altered)
  const wholeFiles = [...untracked.split('\0'), ...unseen]
  const places = [...changes, ...wholeFiles.map((file) => ({ file, startLine: 1, endLine: Infinity }))]
  const resolve = citationResolver(requirements.map(({ id }) => id))
  const untagged = new Set(tagsIn(removed).flatMap(({ citations }) => citations.flatMap(resolve)))
  const lostCode = new Set((await citedByCode(oldTree, altered)).flatMap(resolve))
  const links = changedLinks(oldTree, altered, inventory)
  for (const id of links.changed) untagged.add(id)
  for (const id of links.lostCode) lostCode.add(id)
  const isChanged = (place: Place): boolean => places.some((change) => overlaps(place, change))
  const isTouched = ({ id, spec, sites, candidates = [] }: Touched): boolean => {
    // Deleting a region's first or last line leaves the change just outside it, so the region grows by half a line
    // at each end. It does not grow above its tag.
    const code = sites.map(({ file, startLine, endLine, tagLine }) => ({
      file,
      startLine: Math.min(startLine - 0.5, tagLine),
      endLine: endLine + 0.5,
    }))
    return untagged.has(id) || [spec, ...code, ...candidates].some(isChanged)
  }
  const contextOf = contextFinder(inventory)
  const touched: Touched[] = []
  for (const requirement of requirements) {
    const production = requirement.sites.filter(({ test }) => !test)
    if (production.length === 0 && lostCode.has(requirement.id))
      touched.push({ ...requirement, codeRemoved: true, candidates: undefined })
    else if (
      isTouched(requirement) ||
      (await contextOf([...production, ...(requirement.candidates ?? []).slice(0, 1)])).some(isChanged)
    )
      touched.push({ ...requirement, codeCut: production.some(({ file }) => cutFiles.has(file)) })
  }
  return touched
}

/**
 * The changed files, and those of them whose lines git does not show: binary by their bytes, or by `-diff` in
 * `.gitattributes`. A rename counts as a deletion, since the new name may be a test's, or no code's at all.
 */
async function alteredSince(base: string, root: string): Promise<{ altered: Set<string>; unseen: string[] }> {
  const counts = await git(['diff', '--numstat', '-z', '--no-renames', '--relative', base, '--', '.'], { cwd: root })
  const entries = [...counts.matchAll(/([\d-]+)\t[\d-]+\t([^\0]+)\0/g)].map(([, added, file = '']) => ({ added, file }))
  return {
    altered: new Set(entries.map(({ file }) => file)),
    unseen: entries.filter(({ added }) => added === '-').map(({ file }) => file),
  }
}

/** What the production code in these files of a tree cites. */
async function citedByCode(tree: ProjectTree, files: ReadonlySet<string>): Promise<Citation[]> {
  const cited: Citation[] = []
  for (const file of codeFilesIn(tree.paths).filter((path) => files.has(path))) {
    for (const { site, citations } of await sitesIn(file, tree.read(file), testFilesIn(tree)))
      if (!site.test) cited.push(...citations)
  }
  return cited
}

/** The changed lines, numbered as in the new files, the text that was removed from code, and the files that lost it. */
async function readDiff(diff: string): Promise<{ changes: Place[]; removed: string; cutFiles: Set<string> }> {
  const { parsePatch } = await import('diff')
  const files = parsePatch(diff)
  const changes = files.flatMap(({ newFileName = '', hunks }) =>
    newFileName.startsWith('b/') ? hunks.map((hunk) => placeOf(hunk, newFileName.slice(2))) : [],
  )
  const cuts = files
    .filter(({ oldFileName = '' }) => !oldFileName.endsWith('.md'))
    .flatMap(({ newFileName = '', hunks }) =>
      hunks
        .flatMap(({ lines }) => lines.filter((line) => line.startsWith('-')))
        .map((line) => ({ file: newFileName.slice(2), text: line.slice(1).trimEnd() })),
    )
  return { changes, removed: cuts.map(({ text }) => text).join('\n'), cutFiles: new Set(cuts.map(({ file }) => file)) }
}

/** A deletion lies between two lines: one after line 7 is at 7.5. */
function placeOf({ newStart, newLines, lines }: StructuredPatchHunk, file: string): Place {
  if (newLines > 0) return { file, startLine: newStart, endLine: newStart + newLines - 1 }
  // Here `newStart` is the line after the deletion. A deleted scenario changes what stands above it, past a blank line.
  if (file.endsWith('.md') && DELETED_SCENARIO.test(lines.find((line) => line.trim() !== '-') ?? ''))
    return { file, startLine: newStart - 2, endLine: newStart - 1 }
  // A deleted continuation line changes the list item above it.
  const line = file.endsWith('.md') && DELETED_CONTINUATION.test(lines[0] ?? '') ? newStart - 1 : newStart - 0.5
  return { file, startLine: line, endLine: line }
}
