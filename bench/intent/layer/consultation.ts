import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Trial } from '../../experiment/index.js'
import type { Template } from '../../workspace/index.js'
import type { Asking } from '../measure/metrics.js'
import type { Trajectory } from '../../agents/index.js'
import type { Workbench } from '../../tasks/index.js'
import type { Layer } from './layer.js'
import { indexSymbols, renderRepoMap, type CodeSymbol } from '../../project/index.js'
import { answerAsUser } from './simulated-user.js'

/** What passed between a layer and the user. It fills as the layer runs, so that it outlives a throw. */
export interface Exchange {
  asking: Asking
  questions: string[]
  answers: string[]
}

export interface Consultation {
  workbench: Workbench
  trial: Trial
  trajectory: Trajectory
  exchange: Exchange
  /** For the layer's calls; default the arm's. */
  model: string | undefined
  userModel: string | undefined
}

/** Runs a layer, and returns its directive. */
export async function consult(
  layer: Layer,
  { workbench, trial, trajectory, exchange, model, userModel }: Consultation,
): Promise<string> {
  const { task, template } = workbench
  const hear = (answer: string): void => {
    exchange.answers.push(answer)
    trajectory.add('layer', { source: 'user', message: answer, extra: { simulated: true } })
  }
  trajectory.add('layer', { source: 'user', message: task.messy_request })
  const directive: unknown = await layer({
    request: task.messy_request,
    repoMap: async () => renderRepoMap(template.files, await symbolsOf(template), task.messy_request),
    chat: trajectory.recording('layer', (request) => trial.chat({ model, ...request, purpose: 'intent' })),
    user: {
      ask: async (question) => {
        exchange.asking = 'asked'
        exchange.questions.push(question)
        trajectory.add('layer', { source: 'agent', message: question, llm_call_count: 0 })
        const answer = await answerAsUser(task, question, trial.chat, userModel)
        hear(answer)
        return answer
      },
      volunteer: () => {
        const answer = task.oracle.question_answer ?? undefined
        if (exchange.asking !== 'asked') exchange.asking = 'cannot'
        if (answer !== undefined) hear(answer)
        return answer
      },
    },
  })
  if (typeof directive === 'string' && directive.trim() !== '') return directive
  throw new TypeError('The layer gave no directive. It must return the text that the agent is told.')
}

const indexes = new WeakMap<Template, Promise<CodeSymbol[]>>()

/** Built once for each fixture, as an editor's index would be. */
function symbolsOf(template: Template): Promise<CodeSymbol[]> {
  const read = (path: string): string => {
    const place = join(template.root, path)
    return lstatSync(place).isFile() ? readFileSync(place, 'utf8') : ''
  }
  const index = indexes.get(template) ?? indexSymbols(template.files, read)
  indexes.set(template, index)
  return index
}
