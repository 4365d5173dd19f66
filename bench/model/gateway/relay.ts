import { once } from 'node:events'
import type { ServerResponse } from 'node:http'
import type { Readable } from 'node:stream'
import type { Dispatcher } from 'undici'
import { MEBIBYTE, tryParseJson } from '../../files/index.js'
import { networkFailure } from '../client/network-failure.js'
import { FILTERED, readFailure, type Failure } from '../client/response.js'
import { LONGEST_TIMER_MS, openDispatcher } from '../client/transport.js'
import { readError } from '../protocols/error.js'
import type { ReplyReader } from './reply-reader.js'
import { withoutHopHeaders, type Route, type Target } from './route.js'
import { UsageFilter } from './stream-usage.js'

const LARGEST_ERROR_BYTES = MEBIBYTE

export interface Outgoing extends Target {
  route: Route
  method: string
  body: Buffer
  /** Sent in place of `body`, unless the provider refuses it. */
  withUsage?: Buffer[] | undefined
}

export interface Relay extends Outgoing {
  /** Absent for a call of the gateway's own. */
  response?: ServerResponse | undefined
  /** Absent for a request that is no model call. */
  reader: ReplyReader | undefined
  /** How long the provider may stay silent. */
  timeoutMs: number
  /** Gives the call up. */
  signal: AbortSignal
  onChunk: () => void
}

/** Trials share connections, so that few pay for a handshake. */
const dispatchers = new Map<string, Promise<Dispatcher>>()

export function dispatcherFor(url: URL): Promise<Dispatcher> {
  const dispatcher = dispatchers.get(url.origin) ?? openDispatcher(url, process.env, -1)
  dispatchers.set(url.origin, dispatcher)
  return dispatcher
}

/** Answers in a shape that the clients of all four protocols show. */
export function sendError(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.destroy()
  response.writeHead(status, { 'content-type': 'application/json', ...(status < 500 && { 'x-should-retry': 'false' }) })
  response.end(JSON.stringify({ type: 'error', error: { type: 'intentbench_gateway', code: status, message } }))
}

/** Sends a request on and the response back, and returns what went wrong at the provider. It never throws. */
export async function relay(given: Relay): Promise<Failure | undefined> {
  const { url, route, response, reader, signal } = given
  const timeoutMs = Math.min(given.timeoutMs, LONGEST_TIMER_MS)
  try {
    const answer = await (
      await dispatcherFor(url)
    ).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: given.method,
      ...contentOf(given),
      headersTimeout: timeoutMs,
      bodyTimeout: timeoutMs,
      signal,
    })
    if (answer.statusCode >= 300) return await passError(answer, given)
    response?.writeHead(answer.statusCode, withoutHopHeaders(answer.headers)).flushHeaders()
    await passBody(answer.body, given)
    const isCompressed = (answer.headers['content-encoding'] ?? 'identity') !== 'identity'
    return reader && !isCompressed ? failureIn(reader, given) : undefined
  } catch (error) {
    const failure = route.redaction.failure(networkFailure(error, timeoutMs, route.variables))
    // What has come still reaches the agent, and then the stream breaks for it too.
    if (response?.headersSent) response.socket?.destroySoon()
    else if (response) sendError(response, 502, `${url.origin} ${failure.message}`)
    if (reader?.reply.finish !== undefined || reader?.error) return failureIn(reader, given)
    return signal.aborted ? undefined : failure
  }
}

function contentOf({ headers, body, withUsage }: Relay): Pick<Dispatcher.RequestOptions, 'headers' | 'body'> {
  if (!withUsage) return { headers, body: body.length > 0 ? body : undefined }
  const length = withUsage.reduce((total, piece) => total + piece.length, 0)
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- undici takes any iterable, though its types do not say so
  return { headers: { ...headers, 'content-length': String(length) }, body: withUsage as unknown as Readable }
}

async function passBody(
  body: AsyncIterable<Buffer>,
  { response, reader, signal, onChunk, withUsage }: Relay,
): Promise<void> {
  const filter = withUsage && new UsageFilter()
  const gone = new AbortController()
  response?.once('close', () => gone.abort())
  for await (const chunk of body) {
    const hasRoom = !response || response.destroyed || response.write(filter?.add(chunk) ?? chunk)
    // The write leaves at the end of this tick otherwise, which is after the reading.
    response?.socket?.uncork()
    onChunk()
    reader?.add(chunk)
    if (response && !hasRoom)
      await once(response, 'drain', { signal: gone.signal }).catch(() => signal.throwIfAborted())
  }
  if (filter && response?.destroyed === false) response.write(filter.end())
  reader?.end()
}

/** Providers quote a wrong key in their errors, so these are read whole and passed on without it. */
async function passError(answer: Dispatcher.ResponseData, given: Relay): Promise<Failure | undefined> {
  const { route, response, withUsage } = given
  const { statusCode: status, headers } = answer
  const { text } = route.redaction.body((await readUpTo(answer.body, LARGEST_ERROR_BYTES))?.toString() ?? '')
  if (withUsage && (status === 400 || status === 422) && /stream_options|include_usage/.test(text))
    return relay({ ...given, withUsage: undefined })
  const { location: _location, ...passed } = withoutHopHeaders(headers)
  response?.writeHead(status, passed).write(text)
  const failure = readFailure(
    { status, headers, text },
    readError(tryParseJson(text), true),
    route.variables,
    sentIn(given),
  )
  // A Claude subscription's spent window is a 429 like any other, but for this header.
  const isSpent = status === 429 && headers['anthropic-ratelimit-unified-status'] === 'rejected'
  return route.redaction.failure({ ...failure, ...(isSpent && { cause: 'quota' }) })
}

function sentIn({ url, body }: Relay): string {
  return url.pathname + url.search + body.toString()
}

function failureIn({ error, reply, overflowed }: ReplyReader, given: Relay): Failure | undefined {
  const { route } = given
  if (error) {
    const failure = readFailure({ status: 200, headers: {}, text: '' }, error, route.variables, sentIn(given))
    return route.redaction.failure({ ...failure, billable: reply.generated > 0 })
  }
  if (reply.finish === 'filtered') return FILTERED
  if (reply.finish !== undefined || overflowed) return undefined
  return { cause: 'passing', message: 'ended its response before the reply was whole.', billable: true }
}

/** Undefined when there is more than `limit` bytes. */
export async function readUpTo(stream: Readable & AsyncIterable<Buffer>, limit: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    if ((size += chunk.length) > limit) return undefined
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}
