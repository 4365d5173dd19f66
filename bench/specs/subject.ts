import { resolve } from 'node:path'
import { z } from 'zod'
import { InputError } from '../files/index.js'
import type { OfferedChecklist } from './checklist.js'
import { evaluate, type Evaluation } from './evaluator/evaluate.js'
import { evaluateFeature, featureReference } from './evaluator/feature.js'
import type { Reference } from './evaluator/reference.js'
import { scanReference } from './evaluator/scan.js'
import { mapThrough, type Engine } from './runner.js'
import { readSpec, type Spec } from '../project/index.js'
import { corpusSpecs } from './synthesis/corpus.js'

/** A spec of the bundled corpus, a file, or a feature with its product's specs (none: the corpus). */
export const sourceSchema = z.union([
  z.strictObject({ corpus: z.string() }),
  z.strictObject({ spec: z.string() }),
  z.strictObject({ feature: z.string(), product: z.array(z.string()) }),
])
export type SubjectOrigin = z.infer<typeof sourceSchema>

/** What one evaluation is about: the specs that the engine reads, and what its items are held to. */
export interface Subject {
  name: string
  source: SubjectOrigin
  specs: Spec[]
  reference: Reference
}

export interface Assessment {
  subject: Subject
  checklists: OfferedChecklist[]
  evaluation: Evaluation
  /** Why the engine gave no checklist. */
  problem: string | undefined
}

export function loadSubject(source: SubjectOrigin, name: string): Subject {
  if ('feature' in source) {
    const specs = source.product.length > 0 ? source.product.map(readSpec) : corpusSpecs()
    return { name, source, specs, reference: featureReference(readSpec(source.feature)) }
  }
  const spec = 'spec' in source ? readSpec(source.spec) : corpusSpecs().find((known) => known.name === source.corpus)
  if (!spec) throw new InputError(`The corpus has no spec named ${name}. Run "intentbench learn" again.`)
  return { name, source, specs: [spec], reference: referenceFor(spec) }
}

/** A corpus spec is known by its content, wherever it was written. */
export function referenceFor(spec: Spec): Reference {
  return corpusSpecs().find(({ text }) => text === spec.text)?.reference ?? scanReference(spec)
}

export async function assess(subject: Subject, engine: Engine, signal?: AbortSignal): Promise<Assessment> {
  const runs = await mapThrough(engine, subject.specs, (spec) => engine.run(spec, signal))
  const checklists = runs.map(({ checklist }) => checklist)
  const { reference } = subject
  const evaluation =
    reference.origin === 'feature'
      ? evaluateFeature(
          checklists.flatMap(({ items }) => items),
          reference,
        )
      : evaluate(checklists[0] ?? { items: [] }, reference)
  return { subject, checklists, evaluation, problem: runs.find(({ problem }) => problem !== undefined)?.problem }
}

export function assessAll(subjects: readonly Subject[], engine: Engine): Promise<Assessment[]> {
  return mapThrough(engine, subjects, (subject) => assess(subject, engine))
}

export function mapPaths(source: SubjectOrigin, change: (path: string) => string): SubjectOrigin {
  if ('feature' in source) return { feature: change(source.feature), product: source.product.map(change) }
  return 'spec' in source ? { spec: change(source.spec) } : source
}

export function resolvedFrom(folder: string, source: SubjectOrigin): SubjectOrigin {
  return mapPaths(source, (path) => resolve(folder, path))
}
