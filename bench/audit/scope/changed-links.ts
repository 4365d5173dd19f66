import { InputError } from '../../files/index.js'
import { testFilesIn, type ProjectTree } from '../../project/index.js'
import type { Inventory } from '../inventory/inventory.js'
import { LINKS, linksById, partsOfLink, type Links } from '../inventory/links.js'
import { parseList, readList } from '../inventory/list-file.js'

/** The requirements whose confirmed code was added, removed or broken since `oldTree`, and those that lost production code so. */
export function changedLinks(
  oldTree: ProjectTree,
  altered: ReadonlySet<string>,
  { root, files, requirements }: Inventory,
): Record<'changed' | 'lostCode', string[]> {
  const ids = requirements.map(({ id }) => id)
  const [before, now] = [linksById(linksIn(oldTree), ids), linksById(readList(root, LINKS), ids)]
  const wasTest = testFilesIn(oldTree)
  const known = new Set([...files, ...altered])
  const changes = requirements.map(({ id, sites }) => {
    const [old = [], current = []] = [before.get(id), now.get(id)]
    const lost = old
      .map((link) => ({ kept: current.includes(link), ...partsOfLink(link, known) }))
      .filter(({ file, symbol }) => !sites.some((site) => site.file === file && site.symbol === symbol))
      .filter(({ file, kept }) => !kept || altered.has(file))
    return { id, lost, added: current.some((link) => !old.includes(link)) }
  })
  return {
    changed: changes.filter(({ lost, added }) => added || lost.length > 0).map(({ id }) => id),
    lostCode: changes.filter(({ lost }) => lost.some(({ file }) => !wasTest(file))).map(({ id }) => id),
  }
}

/** An old file that cannot be read must not block the change that fixes it. All of today's links are then new. */
function linksIn(oldTree: ProjectTree): Links[] {
  try {
    return parseList(LINKS, oldTree.read(LINKS.name), LINKS.name)
  } catch (error) {
    if (error instanceof InputError) return []
    throw error
  }
}
