import type { Chat } from '../model/index.js'
import type { Workbench } from '../tasks/index.js'
import { changedPaths } from '../workspace/index.js'
import type { Exchange } from './layer/consultation.js'
import { answerAsUser } from './layer/simulated-user.js'
import { partingOf } from './measure/last-words.js'

const MOST_QUESTIONS = 3

export interface Listener {
  workbench: Workbench
  exchange: Exchange
  chat: Chat
  userModel: string | undefined
}

/** The user of an arm with `ask=user`. Make it before the agent starts. It answers last words that ask something. */
export function listeningUser({
  workbench,
  exchange,
  chat,
  userModel,
}: Listener): (lastWords: string) => Promise<string | undefined> {
  const changed = (): string[] => changedPaths(workbench.copy.changes())
  const armFiles = new Set(changed())
  let asked = 0
  if (exchange.asking === 'cannot') exchange.asking = 'silent'
  return async (lastWords) => {
    const { asks, offers } = partingOf([{ source: 'agent', message: lastWords }]) ?? {}
    // "Shall I round down?" waits for an answer. After the work is done, "Shall I add tests?" does not.
    const isWaiting = asks || (offers && changed().every((path) => armFiles.has(path)))
    if (!isWaiting || ++asked > MOST_QUESTIONS) return undefined
    exchange.asking = 'asked'
    exchange.questions.push(lastWords)
    const answer = await answerAsUser(workbench.task, lastWords, chat, userModel)
    exchange.answers.push(answer)
    return answer
  }
}
