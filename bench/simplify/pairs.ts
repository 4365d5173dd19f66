import { join } from 'node:path'
import { z } from 'zod'
import { packagePath, readYaml } from '../files/index.js'
import { withScratch } from '../workspace/index.js'
import { decisions } from './decision/finding.js'
import { runPlan } from './evaluate.js'
import { freeze } from './plan/freeze.js'
import { loadProfile, versionSchema, type Profile } from './profile.js'
import type { Report } from './result.js'
import { capture } from './source/capture.js'
import { locate } from './source/locate.js'
import { writeFiles, type SourceFile } from './source/snapshot.js'

const ROOT = packagePath('fixtures', 'simplify')

/** Each side is the bundled project, with a folder of `changes/` laid over it. */
const pairSchema = z.strictObject({
  id: z.string(),
  baseline: z.string().optional(),
  candidate: z.string(),
  after_planning: z.string().optional(),
  decision: z.enum(decisions),
  /** The code of the finding that must decide it. */
  because: z.string().optional(),
})
const pairsSchema = z.strictObject({ schema_version: versionSchema, pairs: z.array(pairSchema) })

export type BundledPair = z.infer<typeof pairSchema> & { profile: Profile; content: string[] }

export async function loadPairs(): Promise<BundledPair[]> {
  const profile = loadProfile(join(ROOT, 'profile.yaml'))
  const { pairs } = readYaml(join(ROOT, 'pairs.yaml'), pairsSchema, { what: 'list of pairs' })
  const withContent = async (pair: z.infer<typeof pairSchema>): Promise<BundledPair> => {
    const files = await Promise.all([pair.baseline, pair.candidate, pair.after_planning].map(projectWith))
    return { ...pair, profile, content: files.flat().map(({ sha256 }) => sha256) }
  }
  return Promise.all(pairs.map(withContent))
}

/** Plans and runs one pair, as the command line does. */
export async function evaluatePair(pair: BundledPair, signal: AbortSignal): Promise<Report> {
  return withScratch('pair', async (scratch) => {
    const [baseline, candidate] = [join(scratch, 'baseline'), join(scratch, 'candidate')]
    writeFiles(baseline, await projectWith(pair.baseline))
    writeFiles(candidate, await projectWith(pair.candidate))
    const { plan } = await freeze(pair.profile, await locate({ baseline, candidate }))
    if (pair.after_planning !== undefined) writeFiles(candidate, await projectWith(pair.after_planning))
    return await runPlan(plan, { signal })
  })
}

async function projectWith(change: string | undefined): Promise<SourceFile[]> {
  const folders = [join(ROOT, 'project'), ...(change === undefined ? [] : [join(ROOT, 'changes', change)])]
  const layers = await Promise.all(
    folders.map((root) => capture({ kind: 'folder', root }, { classify: () => 'support' })),
  )
  return [...new Map(layers.flatMap(({ files }) => files).map((file) => [file.path, file])).values()]
}
