import { codeOf, messageOf } from '../../files/index.js'
import type { Backend } from '../backend.js'
import type { Failure } from './response.js'
import { Stall } from './transport.js'

const SILENCE = /^UND_ERR_(?:HEADERS|BODY)_TIMEOUT$/
const NO_CONNECTION = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E\w+UNREACH|UND_ERR_CONNECT_TIMEOUT)$/
const BAD_TLS = /CERT|^ERR_SSL|^UNABLE_TO/

/** What it means that an attempt threw, for our client and for the gateway. */
export function networkFailure(error: unknown, timeoutMs: number, { baseUrl }: Backend['variables']): Failure {
  const code = codeOf(error) ?? ''
  if (error instanceof Stall || SILENCE.test(code)) {
    const message = `gave no answer within ${timeoutMs / 1000} s. For a slow model, raise INTENTBENCH_REQUEST_TIMEOUT.`
    return { cause: 'stalled', message, billable: true }
  }
  if (code === 'UND_ERR_INVALID_ARG') return { cause: 'rejected', message: 'could not be sent this request.' }
  if (NO_CONNECTION.test(code))
    return { cause: 'unreachable', message: `cannot be reached (${code}). Check ${baseUrl}, and that the server runs.` }
  if (BAD_TLS.test(code)) {
    const cure = `Check http or https in ${baseUrl}; NODE_EXTRA_CA_CERTS adds a private authority.`
    return { cause: 'unreachable', message: `gave no secure connection (${code}). ${cure}` }
  }
  return { cause: 'passing', message: `broke off: ${messageOf(error)}`, billable: true }
}
