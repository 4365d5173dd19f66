import { readError } from '../error.js'
import type { SpokenProtocol } from '../protocol.js'
import { bearer } from '../spoken.js'
import { firstDialect, nextDialect, requestBody, type Dialect } from './body.js'
import { readCompletion } from './completion.js'
import { readUsage } from './usage.js'
import { fold, head, messages } from './wire.js'

export const chatCompletions: SpokenProtocol<Dialect> = {
  name: 'chat-completions',
  calls: /\/chat\/completions$/,
  head,
  messages,
  fold,
  path: () => 'chat/completions',
  headers: bearer,
  firstDialect,
  nextDialect,
  encode: requestBody,
  decode: readCompletion,
  usage: readUsage,
  error: readError,
}
