import { tryParseJson } from '../../files/index.js'
import { isRecord } from '../json-text.js'

// A Chat Completions stream tells its usage only when asked. This is the one change that the gateway makes to a call:
// it asks, and keeps the answer from an agent that did not.

/** An event with nothing but usage is far smaller. */
const MOST_HELD = 16 * 1024

/** The request with `include_usage`, in pieces so that it is not copied, or undefined when it needs no change. `body` need only be its outline. */
export function askingForUsage(bytes: Buffer, body: unknown): Buffer[] | undefined {
  if (!isRecord(body) || body['stream'] !== true) return undefined
  const given = body['stream_options']
  if (isRecord(given) && given['include_usage'] === true) return undefined
  const options = { ...(isRecord(given) && given), include_usage: true }
  const whole = given === undefined ? undefined : tryParseJson(bytes.toString())
  if (isRecord(whole)) return [Buffer.from(JSON.stringify({ ...whole, stream_options: options }))]
  const start = bytes.indexOf('{') + 1
  const field = Buffer.from(`"stream_options":${JSON.stringify(options)},`)
  return [Buffer.concat([bytes.subarray(0, start), field]), bytes.subarray(start)]
}

/** Takes the event of usage out of a stream. It has no choice, on which many programs would crash. */
export class UsageFilter {
  /** Latin-1, so that every byte comes out as it went in. */
  #held = ''

  /** What can be passed on now. */
  add(chunk: Buffer): Buffer {
    const events = (this.#held + chunk.toString('latin1')).split(/(?<=\n\r?\n)/)
    const last = events.at(-1) ?? ''
    this.#held = /\n\r?\n$/.test(last) || last.length > MOST_HELD ? '' : (events.pop() ?? '')
    return Buffer.from(events.filter((event) => !isUsageAlone(event)).join(''), 'latin1')
  }

  end(): Buffer {
    return Buffer.from(this.#held, 'latin1')
  }
}

function isUsageAlone(event: string): boolean {
  if (!/"choices":\s*\[\s*\]/.test(event)) return false
  const data = tryParseJson(event.replace(/^data:/, ''))
  return isRecord(data) && isRecord(data['usage']) && !data['error']
}
