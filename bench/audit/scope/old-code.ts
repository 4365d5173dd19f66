import { looksLikeTest, type Citation } from '../../project/index.js'
import { git, gitBytes } from '../../workspace/index.js'
import { decodeSource } from '../inventory/files.js'
import { codeFilesIn } from '../inventory/inventory.js'
import { sitesIn } from '../inventory/sites.js'

/** A rename counts as a deletion, since the new name may be a test's, or no code's at all. */
const TAGS_CHANGED = [
  'diff',
  '--name-only',
  '-z',
  '--text',
  '--no-textconv',
  '--no-renames',
  '--diff-filter=a',
  '-G@spec',
]

/** What production code cited at `base`, in the files where a tag has since been edited, deleted or moved. */
export async function citedByOldCode(base: string, root: string): Promise<Citation[]> {
  const names = await git([...TAGS_CHANGED, '--relative', base, '--', '.'], { cwd: root })
  const cited: Citation[] = []
  for (const file of codeFilesIn(names.split('\0')).filter((name) => name !== '' && !looksLikeTest(name))) {
    const source = decodeSource(await gitBytes(['cat-file', 'blob', `${base}:./${file}`], { cwd: root }))
    for (const { site, citations } of await sitesIn(file, source)) if (!site.test) cited.push(...citations)
  }
  return cited
}
