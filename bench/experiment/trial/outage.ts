import { z } from 'zod'
import { Fault, messageOf } from '../../files/index.js'

const DEEPEST_CAUSE = 4

/** The providers' SDKs give the HTTP status under one of these names. Vercel's wraps the last of its retries. */
const sdkErrorSchema = z.object({
  status: z.number().catch(0),
  statusCode: z.number().catch(0),
  lastError: z.unknown().optional(),
  cause: z.unknown().optional(),
})

/** The fault behind what an arm threw, when its own model client met an outage, a rate limit or a refused key. */
export function outageIn(thrown: unknown): Fault | undefined {
  let error = thrown
  for (let depth = 0; depth < DEEPEST_CAUSE && error instanceof Error; depth++) {
    const { status, statusCode, lastError, cause } = sdkErrorSchema.parse(error)
    if ([status, statusCode].some(isOutage) || isLostConnection(error))
      return new Fault('provider', `The arm's own client failed: ${messageOf(thrown)}`)
    error = lastError ?? cause
  }
  return undefined
}

/** The SDKs have a class for it. Node's own `fetch` says "fetch failed", or "terminated" once the body has begun. */
function isLostConnection(error: Error): boolean {
  if (error instanceof TypeError) return ['fetch failed', 'terminated'].includes(error.message)
  return error.constructor.name.startsWith('APIConnection')
}

function isOutage(status: number): boolean {
  return [401, 402, 408, 429].includes(status) || (status >= 500 && status < 600)
}
