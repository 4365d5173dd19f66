import type { BroadcastChannel } from 'node:worker_threads'
import type { TrialGroup, Plan, Settings } from '../../experiment/index.js'
import type { Amount } from '../../model/index.js'

/** What the command line and its vitest worker say to each other. */

export type EntryMode =
  | { kind: 'run'; channel: string; files: string[]; withPlans: boolean }
  /** Shows stored records as tests, with no suite and no model. */
  | { kind: 'show'; paths: string[] }

declare module 'vitest' {
  interface ProvidedContext {
    intentbenchMode?: EntryMode
  }
}

export interface Planned {
  plans: Plan[]
  /** Every arm of every suite, selected or not. */
  armNames: string[]
}

export interface Batch {
  settings: Settings
  /** Each with its task's hash in the plan, which the worker checks. */
  groups: (TrialGroup & { hash?: string })[]
}

/** Why a run was halted, as plain data, since an error's class is lost between threads. */
export interface Halt {
  kind: 'input' | 'storage' | 'fault' | 'interrupt'
  message: string
}

export interface BatchResult {
  spent: Amount
  halt?: Halt
  stopReason?: string
}

export type FromWorker = { loaded: Planned } | { refused: string } | { ended: BatchResult }

declare module 'node:worker_threads' {
  // Node has taken a channel here since 15.12; its typings do not say so.
  function receiveMessageOnPort(channel: BroadcastChannel): { message: FromWorker } | undefined
}

export type ToWorker = { batch: Batch } | { cancel: true } | { interrupt: true }
