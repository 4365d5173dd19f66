import { existsSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { InputError } from '../../files/index.js'
import { groupBy } from '../../text/index.js'
import type { ProjectRequirement } from './definition.js'
import { REPEAT } from './ids.js'
import { withDelta } from './layouts/deltas.js'
import { readTasks, requirementsInFile } from './layouts/entries.js'
import { describeSpecFile, layoutFilesIn, type SpecFile } from './layouts/find.js'
import { specsAt } from './layouts/select.js'
import { INDEX, readOverlay, type Segment } from './lid/overlay.js'
import { lidRequirements } from './lid/project.js'
import { readSpec } from './source/files.js'

export interface ProjectSpecs {
  segments: Segment[]
  /** No two have the same id. */
  requirements: ProjectRequirement[]
  warnings: string[]
}

type Warn = (message: string) => void

const NO_SPEC = `no spec was found. The audit looks for .kiro/specs/*/requirements.md (Kiro), specs/*/spec.md (spec-kit), openspec/specs/*/spec.md (OpenSpec) and ${INDEX} (Linked-Intent Development; /update-lid and /arrow-maintenance set it up). Name any other spec with --spec PATH, or audit one pair with --requirement TEXT --code FILE.`

/** Every requirement of a project: from the given specs, or else from each layout that it has. */
export function readProjectSpecs(root: string, paths: readonly string[] = []): ProjectSpecs {
  const warnings: string[] = []
  const warn: Warn = (message) => void warnings.push(message)
  const given = paths.map((path) => (existsSync(resolve(root, path)) ? resolve(root, path) : path))
  const files = paths.length > 0 ? specsAt(given).map((path) => relative(root, path)) : layoutFilesIn(root)
  const hasOverlay = paths.length === 0 && existsSync(join(root, INDEX))
  if (!hasOverlay && files.length === 0) throw new InputError(`${root}: ${NO_SPEC}`)
  const overlay = hasOverlay ? readOverlay(root) : []
  const others = readFiles(root, files.map(describeSpecFile), warn)
  const requirements = withUniqueIds([...(hasOverlay ? lidRequirements(root, overlay, warn) : []), ...others], warn)
  const features = [...groupBy(others, ({ segment }) => segment)]
    .filter(([name]) => !overlay.some((segment) => segment.name === name))
    .map(([name, [first]]) => segmentOf(root, name, first?.spec.file ?? ''))
  return { segments: [...overlay, ...features], requirements, warnings }
}

function readFiles(root: string, places: SpecFile[], warn: Warn): ProjectRequirement[] {
  let requirements: ProjectRequirement[] = []
  for (const place of places.toSorted((a, b) => Number(a.delta) - Number(b.delta))) {
    const spec = readSpec(join(root, place.file))
    const tasks = readTasks(root, place.tasks)
    const own = requirementsInFile(spec, place, tasks)
    if (own.length === 0 && !place.delta) warn(`${place.file}: no requirement was found.`)
    const begun = tasks.length === 0 || tasks.some(({ done }) => done)
    requirements = place.delta
      ? withDelta(requirements, { scope: place.scope, markdown: spec.text, requirements: own, begun })
      : requirements.concat(own)
  }
  return withScopesWhereShared(requirements)
}

/** `FR-001` in two given files becomes `billing/FR-001` and `search/FR-001`. */
function withScopesWhereShared(requirements: ProjectRequirement[]): ProjectRequirement[] {
  const shared = new Set(
    [...groupBy(requirements, ({ id }) => id).values()]
      .filter((same) => same.some(({ segment }) => segment !== same[0]?.segment))
      .flatMap((same) => same.map(({ segment }) => segment)),
  )
  return requirements.map((one) =>
    shared.has(one.segment) && !one.id.includes('/') ? { ...one, id: `${one.segment}/${one.id}` } : one,
  )
}

/** A second requirement under one ID is `ID~2`, so that it is audited too. A mere copy is left out. */
function withUniqueIds(requirements: ProjectRequirement[], warn: Warn): ProjectRequirement[] {
  const placeOf = ({ spec }: ProjectRequirement): string => `${spec.file}:${spec.startLine}`
  const seen = new Map<string, ProjectRequirement[]>()
  return requirements.flatMap((found) => {
    const earlier = seen.get(found.id) ?? []
    const [first] = earlier
    const copy = earlier.some(({ text }) => text === found.text)
    const id = first ? `${found.id}${REPEAT}${earlier.length + 1}` : found.id
    const outcome = copy ? 'in the same words. Remove one.' : `so this one is audited as ${id}. Give it a new ID.`
    if (first) warn(`${placeOf(found)}: ${found.id} is already defined at ${placeOf(first)}, ${outcome}`)
    if (copy) return []
    seen.set(found.id, [...earlier, found])
    return [{ ...found, id }]
  })
}

function segmentOf(root: string, name: string, specFile: string): Segment {
  const designs = ['design.md', 'plan.md'].map((file) => specFile.replace(/[^/]*$/, file))
  const design = designs.find((file) => existsSync(join(root, file))) ?? null
  return { name, status: null, description: '', design, entry: '', document: '', hasChildren: false }
}
