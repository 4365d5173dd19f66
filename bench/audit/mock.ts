import { z } from 'zod'
import type { MockScript } from '../model/index.js'
import { questionOf } from './ask.js'
import { NOT_COVERED, SAME_BEHAVIOUR } from './replies.js'
import { kinds, severities } from './result.js'

const differenceSchema = z.strictObject({
  summary: z.string(),
  kind: z.enum(kinds),
  severity: z.enum(severities),
  /** Text on the line of the real code that it is about. */
  at: z.string(),
  /** Default: every run. */
  runs: z.array(z.int()).optional(),
  coveredBy: z.string().default(NOT_COVERED),
  proposal: z.string().default(''),
})
type Difference = z.infer<typeof differenceSchema>

const directionSchema = z.strictObject({
  /** What the blind runs reply, in turn. */
  replies: z.array(z.string()).min(1),
  /** The comparison's word for each run's main behaviour; default `same`. */
  main: z.array(z.string()).default([]),
  common: z.string().default('MOCK: the runs do the same.'),
  differences: z.array(differenceSchema).default([]),
})

/** What a mock model says at each step. It holds no class: the classifier works that out, as it does live. */
export const repliesSchema = z.strictObject({
  A: directionSchema,
  B: directionSchema,
  pairs: z.array(z.strictObject({ a: z.int(), b: z.int() })).default([]),
  /** One adapter for each of A's replies. Without this, the mock writes none. */
  adapt: z
    .strictObject({ target: z.string(), parameters: z.array(z.unknown()), adapters: z.array(z.string()) })
    .optional(),
})
export type Replies = z.infer<typeof repliesSchema>

/** For a requirement that has no script: replies that claim nothing. */
export const BLANK_REPLIES: Replies = repliesSchema.parse({
  A: { replies: ['MOCK: no implementation.'] },
  B: { replies: ['MOCK: no reconstruction.'] },
})

export function mockScript(replies: Replies): MockScript {
  return (request) => {
    const { step, run, prompt } = questionOf(request)
    const runs = [...prompt.matchAll(/^Run (\d+):$/gm)].map(([, number]) => Number(number))
    if (step === 'A' || step === 'B') return inTurn(replies[step].replies, run) ?? ''
    if (step === 'choose') return JSON.stringify({ chosen: [1] })
    if (step === 'pair') return JSON.stringify({ pairs: replies.pairs })
    if (step === 'adapt') return JSON.stringify(adaptation(replies, runs, prompt))
    if (step === 'triage') return JSON.stringify({ differences: triage(replies, prompt) })
    const { main, common, differences } = replies[step === 'compare-A' ? 'A' : 'B']
    return JSON.stringify({
      runs: runs.map((number) => ({
        summary: `MOCK run ${number}.`,
        main: main[number - 1] ?? SAME_BEHAVIOUR,
      })),
      common,
      differences: differences
        .map((difference) => located(difference, runs, prompt))
        .filter((found) => step === 'review' || found.runs.length > 0),
    })
  }
}

function inTurn<Item>(items: readonly Item[], index: number): Item | undefined {
  return items[index % items.length]
}

function located(
  { at, runs, ...difference }: Difference,
  all: number[],
  prompt: string,
): { runs: number[] } & Record<string, unknown> {
  const line = prompt.split('\n').find((text) => /^\d+\| /.test(text) && text.includes(at))
  const number = line === undefined ? 0 : Number.parseInt(line)
  return { ...difference, firstLine: number, lastLine: number, runs: all.filter((run) => runs?.includes(run) ?? true) }
}

/** Describes the cases as the A direction's differences, in turn. */
function triage({ A }: Replies, prompt: string): unknown[] {
  const unscripted = differenceSchema.parse({ summary: '', kind: 'sub-decision', severity: 'possible-bug', at: '' })
  return (prompt.match(/^Case \d+: /gm) ?? []).map((_, index) =>
    located(inTurn(A.differences, index) ?? unscripted, [], prompt),
  )
}

function adaptation({ adapt }: Replies, runs: number[], prompt: string): Record<string, unknown> {
  if (adapt) {
    const adapters = runs.map((run) => inTurn(adapt.adapters, run - 1))
    return { target: adapt.target, obstacle: 'none', parameters: adapt.parameters, adapters }
  }
  const target = /one of: ([^,\n]+?)(?:, |\.$)/m.exec(prompt)?.[1]
  return { target, obstacle: 'none', parameters: [], adapters: runs.map(() => '') }
}
