import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http'
import { text as readBody } from 'node:stream/consumers'
import { tryParseJson } from '../files/index.js'
import { isRecord } from '../model/json-text.js'
import { protocols } from '../model/protocols/list.js'
import type { WireRequest } from '../model/protocols/protocol.js'
import { stubFormats, type StubBill, type StubReply } from './stub-formats.js'

export const STUB_KEY = 'sk-stub-0123456789abcdef'

/** What each call is billed, unless its script says otherwise. */
export const STUB_BILL: StubBill = { prompt: 1000, completion: 50, cached: 300, cacheWrite: 200, reasoning: 10 }

export interface ProviderRequest extends WireRequest {
  protocol: string
  path: string
  headers: IncomingHttpHeaders
  json: string
}

export interface ProviderAnswer extends Partial<Omit<StubReply, 'id' | 'bill'>> {
  bill?: Partial<StubBill>
  /** An error in place of a reply. */
  error?: { status: number; message: string; headers?: Record<string, string> }
  /** Sends half of a stream, and then breaks the connection or falls silent. It is not billed. */
  halfWay?: 'break' | 'hang'
}

export interface StubProvider {
  origin: string
  /** Points every program at this stub, with `STUB_KEY`. */
  env: Record<string, string>
  /** The model calls. Any other path gets a small answer, and is listed in `otherPaths`. */
  requests: ProviderRequest[]
  otherPaths: string[]
  /** The sum of the whole replies. */
  billed: { calls: number; tokens: number }
  close: () => Promise<void>
}

export type ProviderScript = (request: ProviderRequest, index: number) => ProviderAnswer | Promise<ProviderAnswer>

/** A provider on loopback that speaks all four protocols, streaming or not. */
export async function startProvider(script: ProviderScript = () => ({})): Promise<StubProvider> {
  const requests: ProviderRequest[] = []
  const otherPaths: string[] = []
  const billed = { calls: 0, tokens: 0 }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url: path = '', headers } = incoming
    const [pathname = ''] = path.split('?')
    const json = await readBody(incoming)
    const body = tryParseJson(json)
    const protocol = protocols.find(({ calls }) => incoming.method === 'POST' && calls.test(pathname))
    const write = stubFormats[protocol?.name ?? '']
    if (!protocol || !write) {
      otherPaths.push(path)
      return sendJson(response, 200, { data: [], models: [], input_tokens: 1, totalTokens: 1 })
    }
    const request = {
      protocol: protocol.name,
      path,
      headers,
      json,
      ...protocol.head(body, pathname),
      messages: protocol.messages(body),
    }
    const index = requests.push(request) - 1
    const { error, halfWay, ...said } = await script(request, index)
    if (error)
      return sendJson(
        response,
        error.status,
        { type: 'error', error: { type: 'api_error', message: error.message } },
        error.headers,
      )
    const bill = { ...STUB_BILL, ...said.bill }
    const {
      model = request.model ?? 'stub',
      toolCalls = [],
      text = toolCalls.length > 0 ? '' : 'ok',
      finish = 'stop',
    } = said
    const { whole, events } = write({ id: String(index), model, text, toolCalls, finish, bill })
    if (!halfWay)
      Object.assign(billed, { calls: billed.calls + 1, tokens: billed.tokens + bill.prompt + bill.completion })
    if (!pathname.endsWith(':streamGenerateContent') && !(isRecord(body) && body['stream']))
      return sendJson(response, 200, whole)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of halfWay ? events.slice(0, events.length / 2) : events) {
      const name = typeof event === 'object' && typeof event['type'] === 'string' ? `event: ${event['type']}\n` : ''
      response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
    }
    if (halfWay === 'break') response.socket?.destroySoon()
    else if (!halfWay) response.end()
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error: unknown) =>
      sendJson(response, 400, { error: `The stub threw: ${String(error)}` }),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const address = server.address()
  const origin = `http://127.0.0.1:${typeof address === 'object' ? address?.port : ''}`
  const env = {
    OPENAI_BASE_URL: `${origin}/v1`,
    ANTHROPIC_BASE_URL: origin,
    GOOGLE_GEMINI_BASE_URL: origin,
    OPENAI_API_KEY: STUB_KEY,
    ANTHROPIC_API_KEY: STUB_KEY,
    GEMINI_API_KEY: STUB_KEY,
  }
  const close = async (): Promise<void> => {
    server.close().closeAllConnections()
    await once(server, 'close')
  }
  return { origin, env, requests, otherPaths, billed, close }
}

function sendJson(response: ServerResponse, status: number, body: object, headers: Record<string, string> = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}
