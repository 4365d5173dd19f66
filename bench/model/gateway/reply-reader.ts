import { StringDecoder } from 'node:string_decoder'
import { createParser, type EventSourceParser } from 'eventsource-parser'
import { tryParseJson } from '../../files/index.js'
import type { Protocol, ReportedError } from '../protocols/protocol.js'
import { tierIn } from '../protocols/tier.js'
import { WireReply } from '../protocols/wire-reply.js'

/** The most of one event, or of a response that is no stream, that is held to be read. */
const MOST_CHARACTERS = 16 * 2 ** 20

/** Reads a response as it passes. Some providers send no content type, so the first character tells JSON from a stream. */
export class ReplyReader {
  readonly reply = new WireReply()
  error: ReportedError | undefined
  /** It was too large to read, so nothing is known of it. */
  overflowed = false
  readonly #protocol: Protocol
  readonly #decoder = new StringDecoder()
  #events: EventSourceParser | undefined
  #json: string | undefined

  constructor(protocol: Protocol) {
    this.#protocol = protocol
  }

  add(chunk: Buffer): void {
    if (this.overflowed) return
    let text = this.#decoder.write(chunk)
    if (this.#json === undefined && !this.#events) {
      text = text.trimStart()
      if (/^[[{]/.test(text)) this.#json = ''
      else if (text) this.#events = this.#parser()
    }
    this.#events?.feed(text)
    if (this.#json !== undefined) this.overflowed = (this.#json += text).length > MOST_CHARACTERS
  }

  end(): void {
    if (this.overflowed) return
    this.#events?.feed('\n\n')
    // Without `alt=sse`, Gemini streams one array.
    for (const event of [tryParseJson(this.#json ?? '')].flat()) this.#take(event)
  }

  #parser(): EventSourceParser {
    return createParser({
      maxBufferSize: MOST_CHARACTERS,
      onError: ({ type }) => void (this.overflowed ||= type === 'max-buffer-size-exceeded'),
      onEvent: ({ data }) => {
        if (data !== '[DONE]') this.#take(tryParseJson(data))
        else if (this.reply.characters > 0) this.reply.finish ??= 'stop'
      },
    })
  }

  #take(event: unknown): void {
    this.error ??= this.#protocol.error(event, false)
    this.#protocol.fold(this.reply, event)
    this.reply.tier = tierIn(event) ?? this.reply.tier
  }
}
