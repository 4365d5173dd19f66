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
  '--inter-hunk-context=0',
  '--relative',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--find-renames',
  '--src-prefix=a/',
  '--dst-prefix=b/',
]

const CONTINUATION = /^.*\n-(?:[ \t]+(?![ \t]|[-*+] .?\[)|\p{L})/u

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
    // Lines cut from either end of a region leave nothing inside it, so the gaps count too, except above a tag.
    const code = sites.map(({ file, startLine, endLine, tagLine }) => ({
      file,
      startLine: Math.min(startLine - 0.5, tagLine),
      endLine: endLine + 0.5,
    }))
    const own = [spec, ...code]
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
      // What is cut from under a list item in Markdown, without opening another, was the end of that item.
      if (length === 0 && file.endsWith('.md') && CONTINUATION.test(hunk))
        return { file, startLine: start, endLine: start }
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
