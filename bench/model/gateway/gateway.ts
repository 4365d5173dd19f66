import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { Fault, MEBIBYTE, messageOf, tryParseJson } from '../../files/index.js'
import type { Failure } from '../client/response.js'
import { isRecord } from '../json-text.js'
import { inTier } from '../prices.js'
import { effortIn } from '../protocols/effort.js'
import { protocols } from '../protocols/list.js'
import type { SpokenProtocol, WireRequest } from '../protocols/protocol.js'
import { tierIn } from '../protocols/tier.js'
import { judgeCalls, type WireCall, type WireVerdict } from './call.js'
import { CrossCheck, type SentCall } from './cross-check.js'
import { DroppedMessages } from './dropped-messages.js'
import { Ledger, type GatewayHost, type Passage } from './ledger.js'
import { settingsIn } from './opening.js'
import { outlineOf } from './outline.js'
import { providers, type Upstream } from '../providers.js'
import { dispatcherFor, readUpTo, relay, sendError, type Outgoing } from './relay.js'
import { ReplyReader } from './reply-reader.js'
import { Route } from './route.js'
import { askingForUsage } from './stream-usage.js'

const LARGEST_REQUEST_BYTES = 64 * MEBIBYTE
/** How long a call that the agent has left may go on. Its usage comes last, and many programs do not wait for it. */
const LINGER_MS = 1000
/** These are posted, but cost nothing and change nothing. */
const COUNTS_TOKENS = /(?:\/count_tokens|:countTokens|\/input_tokens|\/tokenize)$/
const MOST_REFUSALS = 10
/** A trial that was stopped has little time left to end in. */
const LAST_CHECK_MS = 800
const REFUSED =
  "the provider refused the agent's last request but takes others, so the trial was judged by what it left."

export interface GatewayOptions {
  /** At most one for each provider. */
  upstreams: readonly Upstream[]
  /** Lets the provider search and fetch the web for the agent. */
  webTools?: boolean | undefined
  onCall?: ((call: WireCall) => void) | undefined
  /** Aborts when the agent is stopped. */
  signal?: AbortSignal | undefined
}

type Incoming = Outgoing & { response: ServerResponse }

/** One trial's loopback endpoint. It passes an agent's calls to their providers unchanged, and reads them as they pass. */
export class Gateway {
  /** What it would not pass on, each once. */
  readonly refusals = new Set<string>()
  /** It has sent a model call on. */
  wasCalled = false
  readonly #options: GatewayOptions
  readonly #host: GatewayHost
  readonly #ledger: Ledger
  readonly #dropped = new DroppedMessages()
  readonly #crossCheck = new CrossCheck((call) => this.#sendOwn(call))
  readonly #token = `intentbench-${randomBytes(16).toString('hex')}`
  readonly #standIns = new Map<string, string>()
  readonly #routes: Map<string, Route>
  readonly #stopper = new AbortController()
  readonly #inFlight = new Set<Promise<void>>()
  readonly #openedAt = performance.now()
  #closedAt: number | undefined
  #port = 0
  readonly #server = createServer({ noDelay: true, requestTimeout: 0, keepAliveTimeout: 0 }, (request, response) => {
    const work = this.#serve(request, response)
      .catch((error: unknown) => sendError(response, 500, messageOf(error)))
      .finally(() => this.#inFlight.delete(work))
    this.#inFlight.add(work)
  })

  private constructor(options: GatewayOptions, host: GatewayHost) {
    this.#options = options
    this.#host = host
    this.#ledger = new Ledger(host)
    for (const key of new Set(options.upstreams.flatMap(({ keys }) => keys)))
      this.#standIns.set(key, this.#token + (this.#standIns.size > 0 ? `-${this.#standIns.size}` : ''))
    const standIn = (key: string): string => this.conceal(key)
    this.#routes = new Map(options.upstreams.map((each) => [each.provider, new Route(each, standIn, this.#token)]))
  }

  static async open(options: GatewayOptions, host: GatewayHost): Promise<Gateway> {
    const gateway = new Gateway(options, host)
    await Promise.all(options.upstreams.map(({ baseUrl }) => dispatcherFor(new URL(baseUrl))))
    await once(gateway.#server.listen(0, '127.0.0.1'), 'listening')
    const address = gateway.#server.address()
    gateway.#port = typeof address === 'object' && address ? address.port : 0
    return gateway
  }

  /** `127.0.0.1:PORT`. */
  get host(): string {
    return `127.0.0.1:${this.#port}`
  }

  /** Aborts when no further call can succeed: the budget or a quota is spent, or a key is dead. */
  get signal(): AbortSignal {
    return this.#stopper.signal
  }

  /** The request with which the program began its own work, also when it got no answer. */
  get opening(): WireRequest | undefined {
    return this.#ledger.opening
  }

  /** The base URL to give an agent in place of the provider's. */
  baseUrlOf(provider: string): string {
    return `http://${this.host}${this.#routes.get(provider)?.prefix ?? ''}`
  }

  /** The token for a value that is one of the keys. Any other value comes back as it is. */
  conceal(value: string): string {
    return this.#standIns.get(value.trim()) ?? value
  }

  /** The variables to give an agent in place of `handed`: tokens for keys, and this gateway for every base URL. */
  environment(handed: Readonly<Record<string, string>>): Record<string, string> {
    const addresses = [...this.#routes.keys()].flatMap((name) =>
      (providers.get(name)?.baseUrls ?? []).map((variable) => [variable, this.baseUrlOf(name)] as const),
    )
    const concealed = Object.entries(handed).map(([name, value]) => [name, this.conceal(value)] as const)
    return Object.fromEntries([...concealed, ...addresses])
  }

  /** Stops listening, and settles once every call is in the account. */
  async close(): Promise<void> {
    this.#closedAt ??= performance.now()
    this.#server.close().closeAllConnections()
    await this.settled()
  }

  /** Settles once the calls so far are in the account. A program may end before its last one is. */
  async settled(): Promise<void> {
    await Promise.all(this.#inFlight)
  }

  /** Ask it after `close`. It throws when the budget leaves no room to cross-check a failure. */
  async verdict(programFailed = true): Promise<WireVerdict> {
    const { finding, doubt } = this.#dropped
    if (finding !== undefined) return { fault: new Fault('provider', finding) }
    if (doubt !== undefined) this.#host.caution(doubt)
    const { ends } = this.#ledger
    // A program whose first real request is refused does not end well.
    if (!programFailed) for (const end of ends) if (end.author === 'unclear') end.author = 'model'
    const wasStopped = this.#options.signal?.aborted === true
    const ranMs = (this.#closedAt ?? performance.now()) - this.#openedAt
    await this.#crossCheck.atEnd(ends, wasStopped)
    const verdict = judgeCalls(ends, wasStopped ? ranMs : undefined)
    if (verdict.remark !== undefined) this.#host.caution(REFUSED)
    return verdict
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET', headers } = request
    const asked = new URL(`http://gateway${request.url}`)
    const [found] = [...this.#routes.values()].flatMap((route) => {
      const target = route.target(asked, headers)
      return target ? [{ ...target, route }] : []
    })
    if (!found) return sendError(response, 401, "This is not the trial's token, or not its base URL.")
    const body = await readUpTo(request, LARGEST_REQUEST_BYTES)
    if (!body) return this.#refuse(response, 413, `a request over ${LARGEST_REQUEST_BYTES / MEBIBYTE} MiB`)
    const incoming = { ...found, method, body, response }
    const path = found.url.pathname.replaceAll(/%3a/gi, ':')
    const protocol = method === 'POST' ? protocols.find(({ calls }) => calls.test(path)) : undefined
    if (protocol) await this.#call(incoming, protocol, path)
    else if (method === 'GET' || method === 'HEAD' || (method === 'POST' && COUNTS_TOKENS.test(path)))
      await this.#relay(incoming)
    else this.#refuse(response, 403, `${method} ${path.slice(0, 200)}, which it cannot meter (see gateway=off)`)
    // Only now, so that the agent's next call sees what this one cost.
    if (!response.socket?.writableEnded) response.end()
  }

  async #call(incoming: Incoming, protocol: SpokenProtocol, path: string): Promise<void> {
    const { response, ...sent } = incoming
    const { url } = sent
    const startedAt = performance.now()
    const outline = outlineOf(incoming.body)
    if (outline === undefined) return this.#refuse(response, 400, 'a request that is not plain JSON (see gateway=off)')
    const head = protocol.head(outline, path)
    if (head.webTools.length > 0 && !this.#options.webTools)
      return this.#refuse(response, 403, `the provider's ${head.webTools[0]} tool, which needs --allow-host '*'`)
    const [author, tier] = [this.#ledger.authorOf(head), tierIn(outline)]
    const priced = head.model && inTier(head.model, tier)
    // A program's own choice of such a model stops the run, since every trial would make it.
    if (author === 'model' && !this.#host.canCount(priced, url.href)) {
      const what = `a call to ${priced ?? 'no model'}, which has no price in \`prices\` and would break the budget`
      this.#host.caution(`the gateway refused ${what}.`)
      return this.#refuse(response, 403, what)
    }
    try {
      await this.#ledger.charged
      this.signal.throwIfAborted()
      this.#host.admit(priced, url.href)
    } catch (error) {
      sendError(response, 402, messageOf(error))
      return this.#stopper.abort(error)
    }
    this.wasCalled = true
    const reader = new ReplyReader(protocol)
    const withUsage = protocol.name === 'chat-completions' ? askingForUsage(incoming.body, outline) : undefined
    const ended = await this.#relay({ ...incoming, withUsage }, reader)
    const body = tryParseJson(incoming.body.toString()) ?? outline
    const request = {
      ...protocol.head(body, path),
      messages: protocol.messages(body),
      effort: effortIn(body),
      settings: settingsIn(outline),
    }
    const sizes = { requestBytes: incoming.body.length, reply: reader.reply }
    const { end, call } = this.#ledger.enter({ protocol, url, request, tier, author, startedAt, ...sizes, ...ended })
    this.#crossCheck.observe({ ...sent, withUsage, protocol, model: head.model, tier }, end)
    // With these, the agent has asked the provider to shorten its history.
    if (call && isRecord(body) && !body['context_management'] && body['truncation'] !== 'auto')
      this.#dropped.observe(call)
    if (call) this.#options.onCall?.(call)
    await this.#crossCheck.stopIfFinal(end).catch((error: unknown) => this.#stopper.abort(error))
    await this.#ledger.charged
  }

  async #sendOwn(call: SentCall): Promise<Failure | undefined> {
    const { protocol, url, model, tier, body } = call
    this.#host.admit(model && inTier(model, tier), url.href)
    const [startedAt, reader] = [performance.now(), new ReplyReader(protocol)]
    const stopped = this.#options.signal ?? new AbortController().signal
    const signal = stopped.aborted ? AbortSignal.timeout(LAST_CHECK_MS) : stopped
    const failure = await relay({ ...call, reader, signal, timeoutMs: this.#host.timeoutMs, onChunk: () => undefined })
    if (!failure || failure.billable)
      this.#ledger.enterOwn({ url, tier, request: { model }, requestBytes: body.length, reply: reader.reply })
    this.#host.excuse(performance.now() - startedAt)
    return failure
  }

  async #relay(incoming: Incoming, reader?: ReplyReader): Promise<Pick<Passage, 'failure' | 'abandoned'>> {
    const giveUp = new AbortController()
    let heardAt = performance.now()
    let silentMs = 0
    let timer: NodeJS.Timeout | undefined
    const linger = (): void => {
      silentMs = performance.now() - heardAt
      timer = setTimeout(() => giveUp.abort(), LINGER_MS)
    }
    if (incoming.response.destroyed) linger()
    incoming.response.once('close', linger)
    const onChunk = (): void => void (heardAt = performance.now())
    const failure = await relay({
      ...incoming,
      reader,
      timeoutMs: this.#host.timeoutMs,
      signal: giveUp.signal,
      onChunk,
    })
    incoming.response.off('close', linger)
    clearTimeout(timer)
    const isAbandoned = giveUp.signal.aborted && !failure && reader?.reply.finish === undefined
    return { failure, abandoned: isAbandoned ? { silentMs, byAgent: this.#closedAt === undefined } : undefined }
  }

  #refuse(response: ServerResponse, status: number, what: string): void {
    if (this.refusals.size < MOST_REFUSALS) this.refusals.add(what)
    sendError(response, status, `intentbench's gateway refused ${what}.`)
  }
}
