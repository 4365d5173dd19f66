import { tryParseJson } from '../../files/index.js'
import type { ToolCall, Usage } from '../chat.js'
import { isRecord } from '../json-text.js'

/** How much of a reply's text and arguments is kept, so that a long stream is never held whole. */
const MOST_CHARACTERS = 256 * 1024
const MOST_CALLS = 1000

export type Finish = 'stop' | 'length' | 'filtered'

interface CallPart {
  id?: string | undefined
  name?: string | undefined
  /** The next piece of the arguments. */
  json?: string | undefined
}

/** A model's reply, gathered from a whole response or event by event. */
export class WireReply {
  model: string | undefined
  text = ''
  usage: Usage | null = null
  /** Dollars, where the provider states them. */
  costUsd: number | undefined
  selfHosted = false
  /** Undefined until the provider says that the reply is whole. */
  finish: Finish | undefined
  /** The length of all text and arguments, kept or not. */
  characters = 0
  /** The length of what else was generated: reasoning, and the pieces of an item that is not whole yet. */
  otherCharacters = 0
  /** The service tier that the provider named. */
  tier: string | undefined
  readonly #calls = new Map<number | string, { id: string; name: string; json: string }>()

  get generated(): number {
    return this.characters + this.otherCharacters
  }

  say(text: string | undefined): void {
    this.text += this.#kept(text)
  }

  /** Parts with the same key are one call. Without a key, the part is a whole call. */
  call({ id, name, json }: CallPart, key: number | string = `whole ${this.#calls.size}`): void {
    const call = this.#calls.get(key) ?? { id: '', name: '', json: '' }
    call.id ||= id ?? ''
    call.name ||= name ?? ''
    call.json += this.#kept(json)
    if (this.#calls.size < MOST_CALLS) this.#calls.set(key, call)
  }

  /** An id is empty where the provider gave none. Arguments that are no JSON object are under `input`. */
  get toolCalls(): ToolCall[] {
    return [...this.#calls.values()].map(({ id, name, json }) => {
      const value = tryParseJson(json || '{}')
      return { id, name, arguments: isRecord(value) ? value : { input: json } }
    })
  }

  #kept(text = ''): string {
    const room = Math.max(0, MOST_CHARACTERS - this.characters)
    this.characters += text.length
    return text.slice(0, room)
  }
}
