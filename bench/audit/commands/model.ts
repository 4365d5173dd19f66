import { estimate, type AuditEstimate } from '../estimate.js'
import { mockScript } from '../mock.js'
import type { Subject } from '../subject.js'
import { bundledReplies } from '../suite/cases.js'
import {
  connectModel,
  mockForced,
  mockModel,
  requireBackend,
  type ChatModel,
  type CommandMeter,
  type MeteredModel,
} from '../../model/index.js'
import { oneShotModel } from '../../agents/index.js'
import { count, listSome } from '../../text/index.js'
import { pickEnvironment } from '../../workspace/index.js'
import type { AuditFlags } from './flags.js'

export interface Models extends Omit<MeteredModel, 'chat'> {
  modelFor: (subject: Subject) => ChatModel
  /** What shapes a reply besides the prompt and the model's name. */
  settings: unknown
}

/** Stands in when no requirement has code, so that a coverage gap needs no key. */
export const NO_MODEL: Models = {
  name: 'none',
  mock: false,
  modelFor: () => mockModel(),
  settings: {},
  price: () => 0,
  approve: async () => {},
}

export async function connect(flags: AuditFlags, meter: CommandMeter): Promise<Models> {
  const { model, command, commandEnv, maxTokens, temperature, concurrency } = flags
  if (flags.mock || mockForced()) {
    const repliesFor = await bundledReplies()
    const modelFor = ({ text }: Subject): ChatModel => meter.metered(mockModel(mockScript(repliesFor(text))))
    return { ...NO_MODEL, name: 'mock', mock: true, modelFor }
  }
  const { prices, extraBody } = await meter.config()
  const live = (chat: ChatModel, settings: unknown): Models => {
    const metered = meter.metered(chat, concurrency)
    return { ...metered, settings, modelFor: () => metered }
  }
  if (command !== undefined) {
    const program = /^claude(?: -p)?$/.test(command.trim()) ? ({ preset: 'claude' } as const) : { command }
    // A variable may well choose the command's model. Only a hash of these is stored.
    const env = pickEnvironment([...(commandEnv ?? []), 'ANTHROPIC_MODEL', 'ANTHROPIC_BASE_URL'])
    return live(oneShotModel({ ...program, model, prices, passEnv: commandEnv }), { command, model, env })
  }
  const { url } = requireBackend(process.env, { model })
  const shaping = { maxTokens, temperature, extraBody: Object.keys(extraBody ?? {}).length > 0 ? extraBody : undefined }
  const chat = connectModel({ mock: false, model, prices, concurrency, ...shaping })
  return live(chat, { endpoint: url.origin + url.pathname, query: url.search, ...shaping })
}

export function forecast(
  subjects: Subject[],
  runs: number,
  models: Models,
): AuditEstimate & { costUsd: number | null; sentence: string } {
  const { calls, usage } = estimate(subjects, runs)
  const costUsd = models.price?.(usage) ?? null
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
