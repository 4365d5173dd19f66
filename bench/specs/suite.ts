import { z } from 'zod'
import { versioned, type ArmDefinition, type Score } from '../experiment/index.js'
import { InputError } from '../files/index.js'
import { sum } from '../stats/index.js'
import { count } from '../text/index.js'
import { problemsOf } from './fuzz/problems.js'
import type { SpecsDetail } from './learn/formats.js'
import { gapMapFor } from './learn/gap-map.js'
import { countsOf, gapsOf, resultOf, scorable } from './learn/gaps.js'
import { curveOf, DEFAULT_OUT, readHistory } from './learn/history.js'
import { engineFor } from './runner.js'
import { selectSpecs } from './select.js'
import { assess, type Assessment, type Subject } from './subject.js'
import type { Tier } from './synthesis/blueprint.js'
import { corpusSpecs } from './synthesis/corpus.js'
import { randomSpec } from './synthesis/random.js'

export const specsOptionsSchema = z.object({
  /** Each is `COMMAND`, `NAME=COMMAND` or `builtin`. */
  engine: z.array(z.string()).default([]),
  spec: z.array(z.string()).default([]),
  learning: z.string().default(DEFAULT_OUT),
  full: z.boolean().default(false),
})
type SpecsOptions = z.infer<typeof specsOptionsSchema>

export interface SpecTask {
  id: string
  subject: Subject
  tier: Tier | null
}

export interface SpecOutput {
  assessment: Assessment
  detail: SpecsDetail
}

const RANDOM_IN_FULL = 200
const GAPS_SHOWN = 10

/** The user's specs, or the corpus; `--full` adds random specs to the corpus. */
export function specTasks({ spec, full }: SpecsOptions): SpecTask[] {
  const chosen = scorable(selectSpecs(spec), ({ reference }) =>
    reference.clauses.some(({ arguable }) => !arguable),
  ).map((subject) => {
    const tier = corpusSpecs().find(({ reference }) => reference === subject.reference)?.tier ?? null
    return { id: subject.name, subject, tier }
  })
  const random = Array.from({ length: full && spec.length === 0 ? RANDOM_IN_FULL : 0 }, (_, seed) => {
    const drawn = randomSpec(seed)
    const name = `seed-${seed}`
    return {
      id: name,
      tier: drawn.tier,
      subject: { name, source: { corpus: name }, specs: [drawn], reference: drawn.reference },
    }
  })
  return [...chosen, ...random]
}

/** One engine is paired with the built-in one; several, with each other. */
export function engineArms({
  engine: given,
  learning,
}: SpecsOptions): Record<string, ArmDefinition<SpecTask, SpecOutput>> {
  const texts = given.length > 1 ? given : [...new Set(['builtin', ...given])]
  const history = readHistory(learning)
  const arms = texts.map((text, index): [string, ArmDefinition<SpecTask, SpecOutput>] => {
    // In `DEBUG=1 ./engine`, capitals mark the shell's own assignment.
    const [, name, rest] = /^(?![A-Z_][A-Z\d_]+=\S* )([\w.-]+)=([^]*)$/.exec(text) ?? []
    const line = rest ?? text
    const command = line === 'builtin' ? undefined : line
    const [engine, gapMap] = [engineFor(command), gapMapFor(command)]
    const curve = curveOf(history, engine.command ?? line)
    const run: ArmDefinition<SpecTask, SpecOutput>['run'] = async ({ subject, tier }, { signal }) => {
      const assessment = await assess(subject, engine, signal)
      const gaps = gapsOf(assessment, gapMap)
      const detail = {
        tier,
        result: resultOf(assessment),
        counts: countsOf(gaps),
        gaps: gaps.slice(0, GAPS_SHOWN),
        history: curve,
      }
      return { assessment, detail }
    }
    const unnamed = command === undefined ? 'builtin' : given.length > 1 ? `engine${index + 1}` : 'engine'
    return [name ?? unnamed, { run: versioned('specs arm 1', run), settings: { engine: line } }]
  })
  if (new Set(arms.map(([name]) => name)).size < arms.length) {
    throw new InputError('Two engines have the same name. Name each one, as in --engine old=COMMAND.')
  }
  return Object.fromEntries(arms)
}

/** A synthesized spec passes as in fuzzing; any other, when the evaluator finds its checklist sufficient. */
export function scoreSpec({ assessment, detail }: SpecOutput, { subject, tier }: SpecTask): Score {
  const { evaluation, checklists, problem } = assessment
  const { complete_pct, quality_ratio, grade, score, sufficient } = evaluation
  const run = { checklist: checklists[0] ?? { items: [] }, problem }
  const shortfall = sufficient ? [] : [problem ?? `complete_pct is ${complete_pct} and the grade ${grade}`]
  const [reason, ...more] = tier === null ? shortfall : problemsOf(subject.reference, run)
  return {
    passed: reason === undefined,
    reason: more.length > 0 ? `${reason} (and ${count(more.length, 'more problem')})` : reason,
    metrics: {
      score,
      completePct: complete_pct,
      qualityRatio: quality_ratio,
      gaps: sum(Object.values(detail.counts)),
    },
    detail,
  }
}
