import { isBuiltin } from 'node:module'
import { dirname } from 'node:path'
import { z } from 'zod'
import { pathsFor } from '../../project/index.js'
import { groupBy } from '../../text/index.js'
import type { Analyze } from '../metrics/analysis.js'
import { isSetAside } from '../source/scope.js'
import { filesOf, textOf, type Pair, type Snapshot } from '../source/snapshot.js'
import { manifestOf, type Manifest } from './manifests.js'
import { PYTHON_LIBRARY } from './python-library.js'

export const dependenciesSchema = z.object({
  /** Run-time dependencies, as the manifests declare them. */
  added: z.array(z.string()),
  removed: z.array(z.string()),
  /** Packages that the candidate imports and no manifest declares, unless that was so on the baseline. */
  undeclared: z.array(z.object({ path: z.string(), name: z.string() })),
})
export type Dependencies = z.infer<typeof dependenciesSchema>

/** Python packages whose name does not hold the name that they are imported by. */
const DISTRIBUTIONS = new Map(
  Object.entries({
    PIL: 'pillow',
    bs4: 'beautifulsoup4',
    cv2: 'opencv',
    sklearn: 'scikitlearn',
    skimage: 'scikitimage',
    google: 'protobuf',
    pkg_resources: 'setuptools',
    rest_framework: 'djangorestframework',
  }),
)

export async function compareDependencies(trees: Pair<Snapshot>, analyze: Analyze): Promise<Dependencies> {
  const [before, after] = [manifestsOf(trees.baseline), manifestsOf(trees.candidate)]
  const [old, now] = [needsOf(before), needsOf(after)]
  const known = new Set((await undeclaredIn(trees.baseline, before, analyze)).map(({ name }) => name))
  return {
    added: now.filter((name) => !old.includes(name)),
    removed: old.filter((name) => !now.includes(name)),
    undeclared: (await undeclaredIn(trees.candidate, after, analyze)).filter(({ name }) => !known.has(name)),
  }
}

/** The dependencies that stay, but in a version that the baseline did not ask for. */
export function changedVersions({ baseline, candidate }: Pair<Snapshot>): string[] {
  const [before = [], after = []] = [baseline, candidate].map((tree) => manifestsOf(tree).flatMap(({ needs }) => needs))
  const known = groupBy(before, ([name]) => name)
  const changed = after.filter(([name, version]) => known.get(name)?.every(([, old]) => old !== version))
  return [...new Set(changed.map(([name]) => name))]
}

function manifestsOf({ files }: Snapshot): Manifest[] {
  return files
    .filter((file) => file.class !== 'tests' && !isSetAside(file.class))
    .flatMap((file) => manifestOf(file) ?? [])
}

function needsOf(manifests: readonly Manifest[]): string[] {
  return [...new Set(manifests.flatMap(({ needs }) => needs.map(([name]) => name)))].toSorted()
}

async function undeclaredIn(
  tree: Snapshot,
  manifests: Manifest[],
  analyze: Analyze,
): Promise<Dependencies['undeclared']> {
  const paths = new Set(tree.files.map(({ path }) => path))
  // A source root can be anywhere, so any folder or module of the tree may be what a name means.
  const ownNames = new Set([...paths].flatMap((path) => path.replace(/\.[^/]*$/, '').split('/')))
  const configs = tree.files
    .filter(({ path }) => /(?:^|\/)(?:[jt]sconfig[^/]*\.json|[^/]+\.config\.\w+)$/.test(path))
    .map(textOf)
    .join('\n')
  const isDeclared = (path: string, specifier: string, name: string): boolean => {
    if (path.endsWith('.py')) {
      const wanted = DISTRIBUTIONS.get(name) ?? squeezed(name)
      const isListed = manifests.some(
        ({ isPython, needs }) => isPython && needs.some(([need]) => squeezed(need).includes(wanted)),
      )
      return PYTHON_LIBRARY.has(name) || name.startsWith('_') || ownNames.has(name) || isListed
    }
    const isAlias =
      configs.includes(`"${name}/*"`) ||
      configs.includes(`"${specifier}":`) ||
      (configs.includes('baseUrl') && ownNames.has(name))
    if (isBuiltin(specifier) || specifier.includes(':') || specifier.startsWith('@/') || isAlias) return true
    if (pathsFor(path, specifier).some((each) => paths.has(each))) return true
    const above = manifests.filter(
      (each) => !each.isPython && (dirname(each.path) === '.' || path.startsWith(`${dirname(each.path)}/`)),
    )
    const isPublished = above.some(({ isPrivate }) => !isPrivate)
    return above.some((each) =>
      [each.name, ...needsOf([each]), ...(isPublished ? [] : each.development)].includes(name),
    )
  }
  return (await analyze(filesOf(tree, 'product'))).flatMap(({ path, packages }) => {
    const nameOf = (specifier: string): string =>
      (path.endsWith('.py') ? /^\w+/ : /^(?:@[^/]*\/)?[^/]+/).exec(specifier)?.[0] ?? specifier
    const missing = packages.filter((specifier) => !isDeclared(path, specifier, nameOf(specifier))).map(nameOf)
    return [...new Set(missing)].map((name) => ({ path, name }))
  })
}

function squeezed(name: string): string {
  return name.toLowerCase().replace(/[-_.]/g, '')
}
