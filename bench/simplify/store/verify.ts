import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, InputError, MEBIBYTE, messageOf, readJson } from '../../files/index.js'
import { hashOf, readPlan, type EvaluationPlan } from '../plan/plan.js'
import { reportSchema, type Report } from '../result.js'
import { changesBetween } from '../source/snapshot.js'
import {
  entryFor,
  INDEX,
  indexSchema,
  indexText,
  MANIFEST,
  manifestSchema,
  type IndexedArtifact,
} from './index-file.js'

const REQUIRED = {
  evaluation: ['report.json', 'summary.md'],
  experiment: ['evaluations.json', 'report.json', 'summary.md'],
}
const ARTIFACT = { what: 'artifact', maxBytes: 256 * MEBIBYTE }

export type Verification =
  | { state: 'evaluation'; plan: EvaluationPlan | null; report: Report }
  | { state: 'experiment' }
  | { state: 'incomplete'; problems: string[] }

/** Holds every byte of a folder to its index. Only what passes is read as a result. */
export function verifyFolder(folder: string): Verification {
  if (!existsSync(join(folder, INDEX))) return incomplete([`${INDEX} is missing: the run did not finish.`])
  try {
    const problems = alterations(folder)
    return problems.length > 0 ? incomplete(problems) : readVerified(folder)
  } catch (error) {
    if (error instanceof InputError || codeOf(error) !== undefined) return incomplete([messageOf(error)])
    throw error
  }
}

function incomplete(problems: string[]): Verification {
  return { state: 'incomplete', problems }
}

function alterations(folder: string): string[] {
  const { artifacts } = readJson(join(folder, INDEX), indexSchema, ARTIFACT)
  const present = entriesIn(folder, '')
  const digests = (entries: IndexedArtifact[]): Record<string, string> =>
    Object.fromEntries(entries.map(({ path, bytes, sha256 }) => [path, `${bytes} ${sha256}`]))
  const { added, removed, modified } = changesBetween(digests(artifacts), digests(present))
  const problems = [
    ...removed.map((path) => `${path} is missing.`),
    ...modified.map((path) => `${path} was altered.`),
    ...added.map((path) => `${path} is not in the index.`),
  ]
  const isExact = readFileSync(join(folder, INDEX), 'utf8') === indexText(present)
  return problems.length > 0 || isExact ? problems : [`${INDEX} was altered.`]
}

function entriesIn(folder: string, inner: string): IndexedArtifact[] {
  return readdirSync(join(folder, inner), { withFileTypes: true }).flatMap((entry) => {
    const path = join(inner, entry.name)
    if (entry.isDirectory()) return entriesIn(folder, path)
    // macOS leaves a .DS_Store in any folder that someone looks at.
    if (!entry.isFile() || path === INDEX || entry.name === '.DS_Store') return []
    return [entryFor(path, readFileSync(join(folder, path)))]
  })
}

function readVerified(folder: string): Verification {
  const { kind, state } = readJson(join(folder, MANIFEST), manifestSchema, ARTIFACT)
  if (state !== 'finalized') return incomplete([`${MANIFEST} says that the run did not finish.`])
  const absent = REQUIRED[kind].filter((name) => !existsSync(join(folder, name)))
  if (absent.length > 0) return incomplete(absent.map((name) => `${name} is missing.`))
  if (kind === 'experiment') return { state: kind }
  const report = readJson(join(folder, 'report.json'), reportSchema, ARTIFACT)
  // A tree that could not be captured has no identity, so there was no plan.
  if (report.plan_hash === null && report.decision === 'invalid') return { state: kind, plan: null, report }
  const plan = readPlan(join(folder, 'plan.json'))
  // A run of an edited plan keeps that plan, as the evidence for its `invalid`.
  const isSound = hashOf(plan) === plan.plan_hash || report.decision === 'invalid'
  if (isSound && report.plan_hash === plan.plan_hash) return { state: kind, plan, report }
  return incomplete(['report.json and plan.json do not belong together.'])
}
