import type { Splice } from '../../syntax/index.js'
import type { Tokens, Use } from './tokens.js'

export interface Renaming {
  /** Each echoing name with the name that stands for it. */
  names: Map<string, string>
  /** The edit for one use; null when the name must stay as it is. */
  editFor: (use: Use, tokens: Tokens) => Splice | null
}

/** One renaming for all the files of a requirement, so that a name means the same in every region. */
export function planRenaming(files: { source: string; tokens: Tokens }[]): Renaming {
  const { members, everywhere } = namesToKeep(files)
  const taken = new Set(files.flatMap(({ source }) => source.toLowerCase().match(/(?<![a-z\d])n\d+\b/g) ?? []))
  const names = new Map<string, string>()
  let counter = 0
  const newName = (name: string): string => {
    if (!names.has(name)) {
      do counter++
      while (taken.has(`n${counter}`))
      // Case and a leading mark carry meaning: export in Go, components in JSX, privacy in Python.
      const [, mark, first = ''] = /^([#_$]*)(.?)/u.exec(name) ?? []
      names.set(name, `${mark}${first === first.toLowerCase() ? 'n' : 'N'}${counter}`)
    }
    return names.get(name) ?? name
  }
  const editFor = ({ name, role, declared, fixed, start, end }: Use, { builtins }: Tokens): Splice | null => {
    const asMember = !members.has(name)
    const asVariable = declared || !(builtins.globals.has(name) || members.has(name))
    const renamed = role === 'member' ? asMember : role === 'keyword' ? !fixed : asVariable
    if (everywhere.has(name) || !renamed) return null
    return { start, end, text: role === 'shorthand' && !asMember ? `${name}: ${newName(name)}` : newName(name) }
  }
  return { names, editFor }
}

function namesToKeep(files: { source: string; tokens: Tokens }[]): { members: Set<string>; everywhere: Set<string> } {
  const strings = new Set(
    files.flatMap(({ source, tokens }) => tokens.strings.map(({ start, end }) => source.slice(start, end))),
  )
  const uses = files.flatMap(({ tokens }) => tokens.uses.map((use) => ({ ...use, builtins: tokens.builtins })))
  const namesOf = (test: (use: (typeof uses)[number]) => boolean): Set<string> =>
    new Set(uses.filter(test).map(({ name }) => name))
  // Member names that must not be renamed. A bare built-in name may declare a class member (`toString() {}`), and a
  // name that also occurs as a string may be used through it (`user['name']`).
  const members = namesOf(
    ({ name, role, declared, fixed, called, builtins }) =>
      builtins.members.has(name) ||
      (role === 'variable' && !declared && builtins.globals.has(name)) ||
      (called && role === 'member' && builtins.methods.has(name)) ||
      (role !== 'variable' && strings.has(name)) ||
      (role !== 'variable' && role !== 'keyword' && fixed),
  )
  const everywhere = namesOf(({ name, role, fixed }) =>
    role === 'keyword' ? !fixed && members.has(name) : role === 'variable' && fixed,
  )
  return { members, everywhere }
}
