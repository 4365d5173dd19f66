import { InputError } from '../../files/index.js'
import { listSome } from '../../text/index.js'
import { citationResolver, citationsIn } from '../../project/index.js'
import type { Inventory, Requirement } from '../inventory/inventory.js'

/** The requirements that these arguments name. Each may be a list or a range, as in a tag, in any letter case. */
export function requirementsNamed(names: readonly string[], { requirements, orphans }: Inventory): Requirement[] {
  const byId = new Map(requirements.map((requirement) => [requirement.id.toUpperCase(), requirement]))
  const resolve = citationResolver([...byId.keys()])
  const ids = names
    .flatMap((name) => name.toUpperCase().split(','))
    .map((name) => name.trim())
    .filter((name) => name !== '')
    .flatMap((name) => {
      const [, scope = '', own = name] = /(.*)\/(.*)/.exec(name) ?? []
      const citations = byId.has(name) ? [{ scope, name: own }] : citationsIn(name.replace(' THROUGH ', '..'))
      const listed = citations.flatMap(resolve)
      const cited = listed.length > 0 ? listed : resolve({ scope: null, name })
      return cited.length > 0 ? cited : [name]
    })
  if (ids.length === 0) throw new InputError('The list of IDs is empty. Name at least one requirement.')
  return [...new Set(ids)].map((id) => {
    const found = byId.get(id)
    if (found) return found
    const meant = requirements.map((other) => other.id).filter((other) => other.toUpperCase().endsWith(`/${id}`))
    if (meant.length > 0) throw new InputError(`Several specs have ${id}. Name one of ${listSome(meant)}.`)
    const family = requirements.map((other) => other.id).filter((other) => other.startsWith(id.replace(/[^-]*$/, '')))
    const hint = orphans.some((orphan) => orphan.id === id)
      ? 'Code cites it, so add it to a spec file.'
      : `${family.length > 0 ? `There are ${listSome(family)}. ` : ''}\`intentbench audit --list\` shows them all.`
    throw new InputError(`No spec file defines the requirement ${id}. ${hint}`)
  })
}

/** The items that a typed list picks, by number, range of numbers or name; else the word that fits none. */
export function pick<Item>(
  answer: string,
  items: readonly Item[],
  nameOf: (item: Item) => string,
): { picked: Item[] } | { unknown: string } {
  if (answer.toLowerCase() === 'all') return { picked: [...items] }
  const named = (word: string): Item[] => items.filter((item) => nameOf(item).toLowerCase() === word.toLowerCase())
  const words = answer.split(',').flatMap((part) => (named(part.trim()).length > 0 ? [part.trim()] : part.split(/\s+/)))
  const picked = new Set<Item>()
  for (const word of words.filter(Boolean)) {
    const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(word) ?? []
    const inRange = Number(from) >= 1 && Number(to) <= items.length
    const found = inRange ? items.slice(Number(from) - 1, Number(to)) : named(word)
    if (found.length === 0) return { unknown: word }
    for (const item of found) picked.add(item)
  }
  return picked.size > 0 ? { picked: [...picked] } : { unknown: answer }
}
