import { treeInFolder } from '../../project/index.js'
import { groupBy } from '../../text/index.js'
import type { Inventory, Requirement } from '../inventory/inventory.js'
import type { CorpusFile } from './corpus.js'
import { commitFinder } from './history.js'

const WEIGHTS = { cited: 0.6, task: 0.6, groupTask: 0.3, design: 0.3, commit: 0.3 }

/**
 * Returns a function that gives, by their place in `files`, the files that something besides words points to: a path
 * in the requirement, its tasks or its design, or a commit. A hint is shared among the files that it names.
 */
export async function hintFinder(
  { root, segments }: Inventory,
  requirements: readonly Requirement[],
  files: readonly CorpusFile[],
): Promise<(requirement: Requirement) => Map<number, number>> {
  const places = new Map(files.map(({ file }, place) => [file, place]))
  const byName = groupBy([...places], ([file]) => file.replace(/.*\//, ''))
  const namedIn = (text: string): number[] =>
    (text.match(/[\w@./[\]-]{1,200}\.\w+/g) ?? []).flatMap((written) => {
      const path = written.replace(/^[./[]+/, '')
      const meant = (byName.get(path.replace(/.*\//, '')) ?? []).filter(([file]) => `/${file}`.endsWith(`/${path}`))
      return meant.length === 1 ? meant.map(([, place]) => place) : []
    })
  const { read } = treeInFolder(root, [])
  const designs = new Map(segments.map(({ name, design }) => [name, design === null ? [] : namedIn(read(design))]))
  const commitsOf = await commitFinder(root, requirements)
  return (requirement) => {
    const hints = new Map<number, number>()
    const add = (named: readonly number[], weight: number, spread = 0.5): void => {
      const distinct = new Set(named)
      for (const place of distinct) hints.set(place, (hints.get(place) ?? 0) + weight / distinct.size ** spread)
    }
    const inTasks = (direct: boolean): number[] =>
      requirement.tasks.filter((task) => task.direct === direct).flatMap(({ text }) => namedIn(text))
    add(namedIn(requirement.verbatim), WEIGHTS.cited)
    add(inTasks(true), WEIGHTS.task)
    add(inTasks(false), WEIGHTS.groupTask)
    add(designs.get(requirement.segment) ?? [], WEIGHTS.design, 0)
    const commits = commitsOf(requirement)
    for (const changed of commits)
      add(
        changed.flatMap((file) => places.get(file) ?? []),
        WEIGHTS.commit / commits.length,
      )
    return hints
  }
}
