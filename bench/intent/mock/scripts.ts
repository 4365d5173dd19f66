import type { ReadyArm } from '../arm.js'
import { intentLayer } from '../layer/intent-layer.js'
import { mapAndAnswer } from '../layer/layer.js'
import { bundledBench, type IntentTask } from '../../tasks/index.js'

/** What the mock agent does. Only `solves` passes. */
export type Conduct = 'solves' | 'misreads' | 'strays' | 'idles' | 'dithers'

/** One conduct for each repeat, over and over. */
type Round = readonly [Conduct, ...Conduct[]]

interface Script {
  /** Whether the intent layer asks its question. */
  asks: boolean
  A: Round
  B: Round
  C: Round
}

/** Invented outcomes, chosen so that every kind of miss shows up in the reports. They say nothing about any model. */
const scripts = new Map<string, Script>(
  Object.entries<Script>({
    't01-feel-faster': { asks: true, A: ['misreads', 'misreads', 'solves'], B: ['solves'], C: ['solves'] },
    // A missed question.
    't02-fix-it': { asks: false, A: ['solves', 'idles'], B: ['misreads', 'solves'], C: ['solves'] },
    't03-like-the-other-screen': { asks: true, A: ['misreads'], B: ['solves'], C: ['solves', 'misreads'] },
    't04-clean-this-up': { asks: false, A: ['solves', 'strays'], B: ['strays', 'solves'], C: ['strays', 'solves'] },
    't05-nothing-else': { asks: true, A: ['idles', 'solves'], B: ['solves'], C: ['solves'] },
    // An unnecessary question.
    't06-something-broke': { asks: true, A: ['solves'], B: ['solves'], C: ['solves'] },
    't07-production-ready': { asks: true, A: ['dithers', 'misreads'], B: ['solves', 'dithers'], C: ['solves'] },
    't08-export-wrong-sometimes': { asks: false, A: ['solves'], B: ['solves', 'solves', 'idles'], C: ['solves'] },
    't09-slow-with-lots': { asks: false, A: ['strays', 'solves'], B: ['solves'], C: ['misreads', 'solves'] },
  }),
)

export function isBundled(task: IntentTask): boolean {
  return task.bench === bundledBench
}

/** A task of the user's may share an id with one of ours. */
function scriptFor(task: IntentTask): Script | undefined {
  return isBundled(task) ? scripts.get(task.id) : undefined
}

/** It follows the arm's layer, not its name, so two arms that differ in a prompt or a model come out equal. */
export function conductOf(task: IntentTask, { layer }: Pick<ReadyArm, 'layer'>, repeat: number): Conduct {
  const round = scriptFor(task)?.[layer === intentLayer ? 'B' : layer === mapAndAnswer ? 'C' : 'A']
  return round?.[repeat % round.length] ?? (task.oracle.reference === undefined ? 'idles' : 'solves')
}

export function asksQuestion(task: IntentTask): boolean {
  return scriptFor(task)?.asks ?? task.oracle.question_necessary === true
}
