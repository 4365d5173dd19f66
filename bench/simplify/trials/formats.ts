import { readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { kindOf, readJson, readJsonLines, readYaml } from '../../files/index.js'
import { versionSchema } from '../profile.js'

/** What can set two attempts apart. A pair may differ only in those that the manifest calls interventions. */
export const factors = ['model', 'settings', 'prompt', 'permissions', 'seed', 'budget'] as const

const factorValues = z.strictObject({
  model: z.json().optional(),
  settings: z.json().optional(),
  prompt: z.json().optional(),
  permissions: z.json().optional(),
  seed: z.json().optional(),
  budget: z.json().optional(),
})

const name = z.string().min(1)
const isDistinct = (items: readonly unknown[]): boolean => new Set(items).size === items.length

const corpusSchema = z.strictObject({
  id: name,
  source: z.string().optional(),
  license: z.string().optional(),
  provenance: z.string().optional(),
  tasks: z.array(name).min(1).refine(isDistinct, 'a task is listed twice'),
})

const MOST_ATTEMPTS = 1_000_000

export const experimentManifestSchema = z
  .strictObject({
    schema_version: versionSchema.default(1),
    id: name.default('experiment'),
    corpora: z
      .array(corpusSchema)
      .min(1)
      .refine((corpora) => isDistinct(corpora.map(({ id }) => id)), 'two share an id'),
    /** The first is the control. */
    arms: z.array(name).min(1).refine(isDistinct, 'an arm is listed twice'),
    repetitions: z.int().min(1),
    /** The most that one attempt may use. */
    budgets: z
      .strictObject({
        tokens: z.number().positive().optional(),
        elapsed_seconds: z.number().positive().optional(),
        cost: z.record(z.string().toUpperCase(), z.number().positive()).optional(),
      })
      .default({}),
    /** Values that every attempt must have. */
    controls: factorValues.default({}),
    interventions: z.array(z.enum(factors)).default([]),
  })
  .refine(
    ({ corpora, arms, repetitions }) =>
      corpora.flatMap(({ tasks }) => tasks).length * arms.length * repetitions <= MOST_ATTEMPTS,
    `it plans over ${MOST_ATTEMPTS} attempts. Split it.`,
  )
export type ExperimentManifest = z.infer<typeof experimentManifestSchema>

const observation = z.strictObject({
  value: z.number().min(0),
  source: z.string().optional(),
  timestamp: z.string().optional(),
})
const bareOrObserved = z
  .union([
    z
      .number()
      .min(0)
      .transform((value) => ({ value })),
    observation,
  ])
  .nullish()

export const trialSchema = factorValues.extend({
  schema_version: versionSchema.default(1),
  corpus: name,
  task: name,
  arm: name,
  /** Counts from 0. */
  repetition: z.int().min(0),
  /** The folder of its evaluation, from this file's own. */
  evaluation: z.string().nullish(),
  /** The tree that the attempt started from. */
  source_hash: z.string().optional(),
  order: z.int().optional(),
  budget_exhausted: z.boolean().default(false),
  tokens: bareOrObserved,
  elapsed_seconds: bareOrObserved,
  cost: observation.extend({ currency: name.toUpperCase() }).nullish(),
})
export type RefactorRecord = z.infer<typeof trialSchema>

export function readManifest(path: string): ExperimentManifest {
  return readYaml(path, experimentManifestSchema, { what: 'experiment manifest' })
}

/** Reads JSON (one record or a list), JSON Lines, or a folder of such files. */
export function readTrials(path: string): RefactorRecord[] {
  if (kindOf(path) === 'folder') {
    const names = readdirSync(path).filter((file) => /\.jsonl?$/i.test(file))
    return names.toSorted().flatMap((file) => readTrials(join(path, file)))
  }
  const options = { what: 'trial file' }
  const listSchema = z.preprocess((value) => [value].flat(), z.array(trialSchema))
  const trials = /\.(?:jsonl|ndjson)$/i.test(path)
    ? readJsonLines(path, trialSchema, options)
    : readJson(path, listSchema, options)
  return trials.map((trial) => ({ ...trial, evaluation: trial.evaluation && resolve(dirname(path), trial.evaluation) }))
}
