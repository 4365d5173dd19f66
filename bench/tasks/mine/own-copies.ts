import { z } from 'zod'
import { parseJson } from '../../model/index.js'
import { looksLikeTest } from '../../project/index.js'
import type { Workbench } from '../workbench.js'

const PYTHON_PACKAGE = /^(?:src\/)?(\w+)\/__init__\.py$/
const SEARCH_TIMEOUT_MS = 120_000

const manifestSchema = z.object({ name: z.string().regex(/^[\w@./-]+$/) })

/** The installed packages that are another version of the project itself, and so may hold a task's solution. */
export async function ownCopiesIn(workbench: Workbench, signal?: AbortSignal): Promise<string[]> {
  const places = workbench.template.files
    .filter((path) => !looksLikeTest(path))
    .flatMap((path) => installedPlaceOf(path, workbench) ?? [])
  if (places.length === 0) return []
  // Only in a command's view are the dependencies in place. Links, as to a workspace's packages, lead into the copy.
  const anyPlace = places.flatMap((place) => ['-o', '-path', `*/${place}`]).slice(1)
  const { stdout } = await workbench.copy.run(['find', '.', '-type', 'd', '(', ...anyPlace, ')', '-prune', '-print'], {
    timeoutMs: SEARCH_TIMEOUT_MS,
    signal,
  })
  return (stdout.match(/(?<=^\.\/).+/gm) ?? []).toSorted()
}

function installedPlaceOf(path: string, workbench: Workbench): string | undefined {
  const python = PYTHON_PACKAGE.exec(path)?.[1]
  if (python !== undefined) return `site-packages/${python}`
  if (!/^(?:[^/]+\/){0,2}package\.json$/.test(path)) return undefined
  const { data } = manifestSchema.safeParse(parseJson(workbench.readFile(path) ?? ''))
  return data && `node_modules/${data.name}`
}
