import { BroadcastChannel } from 'node:worker_threads'
import type { Amount } from '../../model/index.js'
import type { TrialRecord } from '../record.js'

/** Trials say what they have spent so far, and are told the whole run's total. */
export type SpendingNews = { unfinished: TrialRecord } | { total: Amount }

export interface SpendingLink {
  send: (news: SpendingNews) => void
  close: () => void
}

/** Joins the thread that runs a shard's trials to its queue worker. Both open the same name. */
export function openSpendingLink(name: string, hear: (news: SpendingNews) => void): SpendingLink {
  const channel = new BroadcastChannel(name)
  channel.onmessage = ({ data }: { data: SpendingNews }) => hear(data)
  return { send: (news) => channel.postMessage(news), close: () => channel.close() }
}
