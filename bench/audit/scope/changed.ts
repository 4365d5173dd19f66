import { git, resolveCommit } from '../../workspace/index.js'
import { citationResolver } from '../inventory/ids.js'
import type { Inventory, Requirement } from '../inventory/inventory.js'
import { tagsIn } from '../inventory/tags.js'
import type { Place } from '../result.js'
import { overlaps } from '../subject.js'

const DIFF = [
  '-c',
  'core.quotePath=false',
  'diff',
  '--unified=0',
  '--relative',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--find-renames',
  '--src-prefix=a/',
  '--dst-prefix=b/',
]

/** The requirements whose text, code or tests differ between the working tree and the point where it left `ref`. */
export async function touchedSince(ref: string, { root, requirements }: Inventory): Promise<Requirement[]> {
  const commit = await resolveCommit(root, ref)
  const base = await git(['merge-base', commit, 'HEAD'], { cwd: root }).catch(() => commit)
  const diff = await git([...DIFF, base.trim(), '--', '.'], { cwd: root })
  const untracked = (await git(['ls-files', '-z', '--others', '--exclude-standard'], { cwd: root })).split('\0')
  const { changes, removed } = readDiff(diff)
  const places = [...changes, ...untracked.map((file) => ({ file, startLine: 1, endLine: Infinity }))]
  const resolve = citationResolver(requirements.map(({ id }) => id))
  const untagged = new Set(tagsIn(removed).flatMap(({ citations }) => citations.flatMap(resolve)))
  return requirements.filter(({ id, spec, sites }) => {
    const code = sites.map((site) => ({ ...site, startLine: Math.min(site.startLine, site.tagLine) }))
    // Lines cut from the end of a region leave nothing inside it, so for code the gap after it counts too.
    const own = [spec, ...code.map((site) => ({ ...site, endLine: site.endLine + 0.5 }))]
    return untagged.has(id) || own.some((place) => places.some((change) => overlaps(place, change)))
  })
}

/** The changed lines of the new files, and the text removed from code. A deletion lies between two lines. */
function readDiff(diff: string): { changes: Place[]; removed: string } {
  const files = diff.split(/^diff --git /m).map((section) => {
    const [header = '', ...hunks] = section.split(/^(?=@@ )/m)
    const file = /^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(header)?.[1]?.replace(/\\(["\\])/g, '$1') ?? ''
    const changes = hunks.map((hunk) => {
      const [start = 0, length = 1] = /\+(\d+(?:,\d+)?)/.exec(hunk)?.[1]?.split(',').map(Number) ?? []
      return length === 0
        ? { file, startLine: start + 0.5, endLine: start + 0.5 }
        : { file, startLine: start, endLine: start + length - 1 }
    })
    const removed = /^--- .*\.md\b/m.test(header) ? [] : hunks.flatMap((hunk) => hunk.match(/(?<=^-).*/gm) ?? [])
    return { changes, removed }
  })
  return {
    changes: files.flatMap(({ changes }) => changes),
    removed: files.flatMap(({ removed }) => removed).join('\n'),
  }
}
