// A statement outside every function runs on loading, which shows nothing. Its effect is in the code that uses its names.
import { sides, type Pair } from '../source/snapshot.js'
import { pairOf, type ChangedCode } from './changed-code.js'
import { mentions, type Outlines, type Unit } from './outline.js'

const KEYWORD =
  /^(?:import|from|as|type|export|exports|module|default|require|const|let|var|new|if|elif|else|for|of|in|is|not|and|or|try|except|catch|del|delete|await|return|true|false|null|True|False|None)$/

/** The baseline's units that use a name which a changed import or other loose statement touches, each with that code. */
export async function usersOfTopLevel({ sites }: ChangedCode, outlines: Pair<Outlines>): Promise<Map<Unit, string>> {
  const users = new Map<Unit, string>()
  const loose = pairOf((side) => sites[side].filter(({ unit }) => !unit))
  for (const path of new Set(sides.flatMap((side) => loose[side].map((each) => each.path)))) {
    const own = sides.flatMap((side) =>
      loose[side].filter((each) => each.path === path).map(({ site }) => ({ side, site })),
    )
    const outline = await outlines.baseline.of(path)
    const before = new Set(outline?.sites.flatMap(({ code }) => (isImport(code) ? importsIn(code) : [])))
    for (const { side, site } of own) {
      const names = isImport(site.code)
        ? importsIn(site.code).flatMap((each) => (before.has(each) ? [] : (each.split(' ')[0] ?? [])))
        : wordsIn(site.code)
      const text = outlines[side].textOf(path)?.slice(site.start, site.end) ?? ''
      for (const unit of outline?.units ?? [])
        if (names.some((name) => mentions(unit.text, name))) users.set(unit, `${users.get(unit) ?? unit.text}\n${text}`)
    }
  }
  return users
}

const isImport = (code: string): boolean => /^(?:import|from) /.test(code)
const wordsIn = (code: string): string[] =>
  code.split(' ').filter((word) => /^[\p{L}_$][\p{L}\d_$]*$/u.test(word) && !KEYWORD.test(word))

/** `name original module` for each name, so that a longer or reordered list leaves the others equal. */
function importsIn(code: string): string[] {
  const [, python, listed, script] = /^(?:from (.*?) )?import (.*?)(?: from (.*))?$/.exec(code.trim()) ?? []
  return [...(listed ?? '').matchAll(/(?:(\S+) as )?(\S+)/g)].flatMap(([, original, name = '']) =>
    wordsIn(name).map(() => `${name} ${original ?? name} ${python ?? script ?? ''}`),
  )
}
