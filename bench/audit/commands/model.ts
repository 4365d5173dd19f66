import { estimate, type Estimate } from '../estimate.js'
import { mockScript } from '../mock.js'
import type { Subject } from '../subject.js'
import { bundledReplies } from '../suite/cases.js'
import {
  connectModel,
  isLoopback,
  mockForced,
  mockModel,
  priceOf,
  requireBackend,
  type ChatModel,
  type Usage,
} from '../../model/index.js'
import { oneShotModel } from '../../agents/index.js'
import { count, listSome } from '../../text/index.js'
import { pickEnvironment } from '../../workspace/index.js'
import type { AuditFlags } from './flags.js'

export interface Models {
  name: string
  mock: boolean
  modelFor: (subject: Subject) => ChatModel
  /** What shapes a reply besides the prompt and the model's name. */
  settings: unknown
  price: (usage: Usage) => number | null
}

/** Stands in when no requirement has code, so that a coverage gap needs no key. */
export const NO_MODEL: Models = { name: 'none', mock: false, modelFor: () => mockModel(), settings: {}, price: () => 0 }

export async function connect({
  mock,
  model,
  command,
  commandEnv,
  maxTokens,
  temperature,
  concurrency,
}: AuditFlags): Promise<Models> {
  if (mock || mockForced()) {
    const repliesFor = await bundledReplies()
    return {
      name: 'mock',
      mock: true,
      settings: {},
      price: () => 0,
      modelFor: ({ text }) => mockModel(mockScript(repliesFor(text))),
    }
  }
  if (command !== undefined) {
    const program = /^claude(?: -p)?$/.test(command.trim()) ? ({ preset: 'claude' } as const) : { command }
    const chat = oneShotModel({ ...program, model, concurrency, passEnv: commandEnv })
    return {
      name: chat.name,
      mock: false,
      // A variable may well choose the command's model. Only a hash of these is stored.
      settings: {
        command,
        model,
        env: pickEnvironment([...(commandEnv ?? []), 'ANTHROPIC_MODEL', 'ANTHROPIC_BASE_URL']),
      },
      price: (usage) => priceOf(model ?? chat.name, usage),
      modelFor: () => chat,
    }
  }
  const chat = connectModel({ mock: false, model, maxTokens, temperature, concurrency })
  const { url } = requireBackend()
  const endpoint = url.origin + url.pathname
  return {
    name: chat.name,
    mock: false,
    settings: { endpoint, query: url.search, maxTokens, temperature },
    price: (usage) => priceOf(chat.name, usage, undefined, { url: endpoint, selfHosted: isLoopback(url) }),
    modelFor: () => chat,
  }
}

export function forecast(
  subjects: Subject[],
  runs: number,
  models: Models,
): Estimate & { costUsd: number | null; sentence: string } {
  const { calls, usage } = estimate(subjects, runs)
  const costUsd = models.price(usage)
  const plan = `${count(subjects.length, 'requirement')} (${listSome(subjects.map(({ id }) => id))}), ${count(runs, 'run')} per direction`
  const cost =
    costUsd === null
      ? `unavailable, since no price is known for ${models.name}`
      : `$${Math.max(costUsd, calls && 0.01).toFixed(2)}`
  const sentence = models.mock
    ? `MOCK: ${plan}: about ${count(calls, 'scripted call')}, at no cost.`
    : `${plan}: about ${count(calls, 'call')} and ${count(usage.prompt + usage.completion, 'token')}, before reruns and the cache. Estimated cost: ${cost}.`
  return { calls, usage, costUsd, sentence }
}
