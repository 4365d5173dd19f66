import { z } from 'zod'
import { packagePath, readYaml } from '../../files/index.js'
import { jsonValuesIn, type ChatRequest } from '../../model/index.js'
import { shuffled } from '../../stats/index.js'
import type { Probes } from './probes.js'

const problemSchema = z.strictObject({
  id: z.string(),
  goal: z.string(),
  steps: z.record(z.string(), z.array(z.string())),
})
type Problem = z.infer<typeof problemSchema>

const fileSchema = z.strictObject({ schemaVersion: z.literal(1), probes: z.array(problemSchema) })

const planSchema = z.array(z.string())

export type PlanProbe = Problem & { request: ChatRequest }

export function planningProbes(): Probes<PlanProbe> {
  const { probes } = readYaml(packagePath('fixtures', 'edits', 'probes', 'planning.yaml'), fileSchema, {
    what: 'probe file',
  })
  return {
    tasks: probes.map((problem, index) => ({
      ...problem,
      request: { messages: [{ role: 'user', content: planPrompt(problem, index) }] },
    })),
    whyWrong: (problem, { text }) => {
      const plan = jsonValuesIn(text)
        .map((value) => planSchema.safeParse(value).data)
        .find(Boolean)
      return plan ? whyInvalid(problem, plan) : 'It gave no JSON list of steps.'
    },
    rightReply: (problem) => JSON.stringify([...stepsTo(problem, problem.goal)]),
  }
}

/** The steps are shuffled, so that copying their order is no plan. */
function planPrompt({ goal, steps }: Problem, seed: number): string {
  const lines = shuffled(Object.entries(steps), seed).map(
    ([step, needs]) => `- ${step}: needs ${needs.join(' and ') || 'nothing'}`,
  )
  return `These steps are possible. Each can be done only after all that it needs.

${lines.join('\n')}

Plan the shortest sequence that ends with "${goal}". Answer with one JSON array of step names, in order.`
}

/** The step and all that it needs, in an order that works. */
function stepsTo(problem: Problem, step: string): Set<string> {
  return new Set([...(problem.steps[step] ?? []).flatMap((need) => [...stepsTo(problem, need)]), step])
}

/** Any order that respects the needs is right. */
function whyInvalid(problem: Problem, plan: readonly string[]): string | undefined {
  const needed = stepsTo(problem, problem.goal)
  const done = new Set<string>()
  for (const step of plan) {
    if (!needed.has(step) || done.has(step)) return `The step ${JSON.stringify(step.slice(0, 80))} is not needed there.`
    const missing = problem.steps[step]?.find((need) => !done.has(need))
    if (missing !== undefined) return `It does ${step} before ${missing}.`
    done.add(step)
  }
  return done.has(problem.goal) ? undefined : `It never reaches ${problem.goal}.`
}
