import { diffArrays } from 'diff'
import type { Site } from '../../project/index.js'
import { groupBy } from '../../text/index.js'
import { sides, type Pair, type Side } from '../source/snapshot.js'
import { shapesOf } from './local-names.js'
import { isConstructor, isFunction, mentions, unitOf, type Outline, type Outlines, type Unit } from './outline.js'

/** On the baseline, code that was removed or replaced. On the candidate, code that is new. */
export interface ChangedSite {
  path: string
  site: Site
  unit: Unit | undefined
  /** Equal for the same code under the same condition. */
  key: string
  /** The function around it. */
  entry: Site | undefined
  /** The site around it. */
  parent: ChangedSite | undefined
}

export interface ChangedCode {
  sites: Pair<ChangedSite[]>
  /** Every unit whose code differs, even if none of its sites has to run. */
  units: Pair<Unit[]>
  /** The files whose code differs, in more than comments, types and layout. */
  paths: Pair<string[]>
  /** Changed files that do not parse. */
  unread: string[]
}

type Listed = ChangedSite & { depth: number }

const OTHER = { baseline: 'candidate', candidate: 'baseline' } as const
export const NAMES_ONLY: RegExp =
  /^(?:import |from \S.* import |export (?:\*|[\w$ ]*(?:from |$))|__all__ |(?:module \. )?exports [\w$. ]*= [\w$: ]*$|(?:const|let|var) [^=]*= require \()/
/** `continue` says nothing of where it stands, so the condition around it is part of it. */
const JUMP = /^(?:continue|break|raise|return(?: -? ?(?:\d+|null|None|undefined|[Tt]rue|[Ff]alse))?) $/

export async function changedCode(outlines: Pair<Outlines>, isPublic: (unit: Unit) => boolean): Promise<ChangedCode> {
  const found: ChangedCode = { sites: pairOf(() => []), units: pairOf(() => []), paths: pairOf(() => []), unread: [] }
  const all = pairOf((): Listed[] => [])
  const renamed = new Set<Unit>()
  for (const path of new Set([...outlines.baseline.paths, ...outlines.candidate.paths])) {
    if (outlines.baseline.textOf(path) === outlines.candidate.textOf(path)) continue
    const read = { baseline: await outlines.baseline.of(path), candidate: await outlines.candidate.of(path) }
    if (sides.some((side) => !read[side] && outlines[side].textOf(path) !== undefined)) {
      found.unread.push(path)
      continue
    }
    const listed = pairOf((side) => sitesIn(read[side]))
    const differing = differingSites(listed)
    for (const unit of await equalButForLocals(path, outlines)) renamed.add(unit)
    for (const side of sides) {
      all[side].push(...listed[side])
      found.sites[side].push(...differing[side])
      if (read[side] && differing.baseline.length + differing.candidate.length > 0) found.paths[side].push(path)
    }
  }
  const bodies = pairOf((side) => bodiesOf(all[side]))
  const units = pairOf((side) => [...new Set(found.sites[side].flatMap(({ unit }) => unit ?? []))])
  const lone = pairOf((side) => {
    const labels = new Set([...bodies[OTHER[side]].keys()].map(({ label }) => label))
    return units[side].filter(({ label }) => !labels.has(label))
  })
  const sites = pairOf((): ChangedSite[] => [])
  for (const side of sides) {
    const other = OTHER[side]
    const unused = await unusedAmong(
      lone[side].filter((unit) => side === 'candidate' || !isPublic(unit)),
      outlines[side],
      side,
    )
    const byBody = groupBy(units[other], (unit) => bodies[other].get(unit))
    // Two functions that keep their names and swap their bodies have not moved.
    const isMoved = (unit: Unit): boolean =>
      isFunction(unit) &&
      (byBody.get(bodies[side].get(unit)) ?? []).some(
        (twin) => twin.label === unit.label || lone[side].includes(unit) || lone[other].includes(twin),
      )
    const mustRun = ({ unit, site, entry }: ChangedSite): boolean =>
      unit
        ? !unused.has(unit) && !(entry && renamed.has(unit)) && !isMoved(unit)
        : side === 'candidate' || !NAMES_ONLY.test(site.code)
    sites[side] = found.sites[side].filter(mustRun)
  }
  return {
    ...found,
    units,
    sites: { ...sites, candidate: [...new Set([...sites.candidate, ...usersOfChangedValues(units, all.candidate)])] },
  }
}

export function pairOf<Value>(make: (side: Side) => Value): Pair<Value> {
  return { baseline: make('baseline'), candidate: make('candidate') }
}

/** Of both sides. A getter and its setter share a label, so all of a label's units must match. */
async function equalButForLocals(path: string, outlines: Pair<Outlines>): Promise<Unit[]> {
  const shapes = {
    baseline: await shapesOf(path, outlines.baseline),
    candidate: await shapesOf(path, outlines.candidate),
  }
  const under = (side: Side, label: string): string =>
    [...shapes[side]].flatMap(([unit, shape]) => (unit.label === label ? shape : [])).join()
  return sides
    .flatMap((side) => [...shapes[side].keys()])
    .filter(({ label }) => under('baseline', label) === under('candidate', label))
}

function sitesIn(outline: Outline | undefined): Listed[] {
  if (!outline) return []
  const around: Listed[] = []
  return outline.sites.slice(1).map((site) => {
    while ((around.at(-1)?.site.end ?? Infinity) <= site.start) around.pop()
    const parent = around.at(-1)
    const condition = JUMP.test(site.code) && parent?.site.kind === 'statement' ? parent.site.shape : []
    const listed = {
      path: outline.path,
      site,
      unit: unitOf(outline, site),
      key: [...condition, ...site.shape].join('\0'),
      entry: site.kind === 'function' ? site : parent?.entry,
      parent,
      depth: around.length,
    }
    around.push(listed)
    return listed
  })
}

/**
 * A statement that went from one block into another differs too, as from an `if` into its `else`. Where the statement
 * around it changed, it is enough that this one runs.
 */
function differingSites(listed: Pair<Listed[]>): Pair<ChangedSite[]> {
  const keys = pairOf((side) => listed[side].map(({ unit, key }) => `${unit?.label} ${key}`))
  const twins = new Map<ChangedSite | undefined, ChangedSite | undefined>([[undefined, undefined]])
  const at = pairOf(() => 0)
  for (const { added, removed, count } of diffArrays(keys.baseline, keys.candidate)) {
    for (let step = 0; step < count; step++) {
      const [old, now] = [listed.baseline[at.baseline], listed.candidate[at.candidate]]
      if (!added && !removed) twins.set(old, now).set(now, old)
      if (!added) at.baseline++
      if (!removed) at.candidate++
    }
  }
  const differs = (own: Listed): boolean => {
    const twin = twins.get(own)
    if (!twin) return true
    const isInPlace = twins.get(own.parent) === twin.parent && own.site.slot === twin.site.slot
    return !isInPlace && twins.has(own.parent) && twins.has(twin.parent)
  }
  return pairOf((side) => listed[side].filter(differs))
}

/** Each unit's code without its own name, so that one that was only moved or renamed is found again. */
function bodiesOf(sites: readonly Listed[]): Map<Unit, string> {
  const bodies = new Map<Unit, string>()
  const tops = new Map<Unit, number>()
  for (const { unit, site, depth, entry } of sites) {
    if (!unit) continue
    if (entry && !tops.has(unit)) tops.set(unit, depth)
    const level = depth - (tops.get(unit) ?? depth)
    // It names itself in `f(…)`, but not in `a.f(…)` or `"f"`.
    const isOwnName = (mark: string, at: number): boolean =>
      mark.endsWith(`identifier ${unit.name}`) &&
      site.shape[at - 1] !== '. .' &&
      /^\((?:argument|\w*parameters)/.test(site.shape[at + 1] ?? '')
    const marks = site.shape.map((mark, at) => (isOwnName(mark, at) ? '' : mark))
    // `export` may come and go with a move, but a decorator is behaviour.
    const code = entry || site.code.includes('@') ? JSON.stringify([level, level && site.slot, marks]) : ''
    bodies.set(unit, (bodies.get(unit) ?? '') + code)
  }
  return bodies
}

/** Those of the units that no code refers to, but for each other. A framework may call a decorated one, or a method. */
async function unusedAmong(units: readonly Unit[], outlines: Outlines, side: Side): Promise<Set<Unit>> {
  const classOf = (unit: Unit): Unit | undefined =>
    units.find(({ path, label }) => path === unit.path && label === unit.owner)
  const isCalledByName = (unit: Unit): boolean =>
    !/@(?!staticmethod|classmethod|property)/.test(unit.modifiers) &&
    !/^__\w+__$/.test(unit.name) &&
    !isConstructor(unit) &&
    (!unit.owner || side === 'candidate' || /^[_#]/.test(unit.name) || /\bprivate\b/.test(unit.modifiers))
  const users = new Map<Unit, (Unit | undefined)[]>()
  for (const unit of units) {
    const home = classOf(unit)
    if (home) users.set(unit, [home])
    if (home || !isCalledByName(unit)) continue
    const word = unit.name === 'default' ? (/([^/]+?)(?:\/index)?\.\w+$/.exec(unit.path)?.[1] ?? '') : unit.name
    const uses = (await outlines.mentioning(word)).flatMap((outline) =>
      outline.sites
        .filter(
          ({ code }) =>
            mentions(code, word) && (unit.name === 'default' || / as /.test(code) || !NAMES_ONLY.test(code)),
        )
        .map((site) => unitOf(outline, site))
        .filter((user) => user?.label !== unit.owner || user === undefined),
    )
    users.set(unit, uses)
  }
  const unused = new Set(users.keys())
  for (let size = -1; size !== unused.size;) {
    size = unused.size
    for (const unit of unused) if (users.get(unit)?.some((user) => !user || !unused.has(user))) unused.delete(unit)
  }
  return unused
}

/** A constant's own line runs on loading, which shows nothing. What must run is the code that uses it. */
function usersOfChangedValues(units: Pair<Unit[]>, sites: readonly ChangedSite[]): ChangedSite[] {
  const values = units.candidate.filter(
    ({ kind, label, path }) =>
      kind === 'variable' && units.baseline.some((old) => old.label === label && old.path === path),
  )
  return sites.filter(
    ({ path, site, entry }) => entry && values.some((value) => value.path === path && mentions(site.code, value.name)),
  )
}
