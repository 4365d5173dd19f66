import type { Protocol } from '../protocol.js'
import { firstDialect, nextDialect, requestBody, type Dialect } from './body.js'
import { readCompletion } from './completion.js'
import { readError } from './error.js'
import { readUsage } from './usage.js'

export const chatCompletions: Protocol<Dialect> = {
  path: 'chat/completions',
  firstDialect,
  nextDialect,
  encode: requestBody,
  decode: readCompletion,
  usage: readUsage,
  error: readError,
}
