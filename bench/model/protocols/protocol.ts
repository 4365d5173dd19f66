import type { ChatReply, ChatRequest, Usage } from '../chat.js'

/** What the model said. */
export interface Completion extends Pick<ChatReply, 'text' | 'refusal' | 'toolCalls' | 'message' | 'finishReason'> {
  model: string | undefined
}

/** What a response says that the call used. */
export interface ReportedUsage {
  usage: Usage | null
  /** Dollars, where the provider states them. */
  costUsd: number | undefined
  /** The response shows that the user runs the model. */
  selfHosted: boolean
}

export interface ReportedError {
  message: string | undefined
  /** The HTTP status that the body names, for an error that comes in a 200. */
  status: number | undefined
  /** The request field at fault. */
  field: string | undefined
  /** Its type, code and other details, which `causeOf` searches. */
  details: unknown[]
}

/**
 * One wire format, as pure functions. `body` is a response's parsed JSON. A `Dialect` holds the choices on which
 * endpoints of this format differ; the caller remembers which one worked.
 */
export interface Protocol<Dialect = unknown> {
  /** Follows the base URL. */
  path: string
  firstDialect(url: URL): Dialect
  /** What to try after the endpoint rejected a request with this message, if another dialect could help. */
  nextDialect(request: ChatRequest, tried: Dialect, first: Dialect, message: string): Dialect | undefined
  /** The request as JSON, and its settings for the record. */
  encode(request: ChatRequest, dialect: Dialect): { json: string; sent: ChatReply['sent'] }
  /** Undefined when the body is no completion. `turn` keeps the tool call ids that we supply unique. */
  decode(body: unknown, turn: number): Completion | undefined
  usage(body: unknown): ReportedUsage
  /** The error in a body, if there is one. With `failed`, the HTTP status says that there is. */
  error(body: unknown, failed: boolean): ReportedError | undefined
}
