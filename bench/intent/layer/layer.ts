import type { Chat } from '../../model/index.js'

/** The person behind the request, simulated. */
export interface User {
  /** Counts as a question asked. */
  ask: (question: string) => Promise<string>
  /** What they would have answered, at no cost. It is for control arms. */
  volunteer: () => string | undefined
}

/** All that a layer may know. The task's checks, rubric and solutions are out of its reach. */
export interface LayerContext {
  request: string
  /** The file tree and about 15 symbols, ranked by references and by the request. */
  repoMap: () => Promise<string>
  /** These calls count as the arm's `intentTokens`. */
  chat: Chat
  user: User
}

/** Stands between the request and the agent, and returns what the agent is told. */
export type Layer = (context: LayerContext) => string | Promise<string>

/** The control for the intent layer: the same map and the same answer, with no model in between. */
export const mapAndAnswer: Layer = async ({ request, repoMap, user }) => {
  const answer = user.volunteer()
  return [request, ...(answer === undefined ? [] : [`To be clear: ${answer}`]), await repoMap()].join('\n\n')
}
