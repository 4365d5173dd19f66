import type * as BullMq from 'bullmq'
import type { Redis } from 'ioredis'
import { codeOf, InputError, messageOf } from '../../files/index.js'
import { tell } from '../../terminal/index.js'

export interface QueueLink {
  bullmq: typeof BullMq
  connection: Redis
}

/** The address without its password. */
export function shownAddress(url: string): string {
  const { protocol, host, pathname } = new URL(url)
  return `${protocol}//${host}${pathname}`
}

/** Connects once, and fails at once when nothing answers. After that, a lost connection is waited for. */
export async function connectQueue(url: string): Promise<QueueLink> {
  if (!URL.canParse(url) || !/^rediss?:\/\//.test(url)) {
    throw new InputError('--queue: give the address of a Valkey or Redis server, such as redis://127.0.0.1:6379.')
  }
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch((cause: unknown) => {
    if (codeOf(cause) !== 'ERR_MODULE_NOT_FOUND') throw cause
    throw new InputError('--queue needs two more packages: npm install --save-dev bullmq ioredis', { cause })
  })
  const connection = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null })
  let lastError: unknown
  connection.on('error', (error: unknown) => (lastError = error))
  try {
    await connection.connect()
  } catch (cause) {
    connection.disconnect()
    throw new InputError(
      `--queue: cannot reach ${shownAddress(url)}: ${messageOf(lastError ?? cause)}. Start valkey-server or redis-server there.`,
      { cause },
    )
  }
  return { bullmq, connection }
}

/** Says, once for each outage, why nothing moves. */
export function tellWhenLost(connection: Redis, url: string): void {
  const lost = (): void => {
    tell(`The connection to ${shownAddress(url)} is lost. Waiting for it to come back.`)
    connection.once('ready', () => connection.once('reconnecting', lost))
  }
  connection.once('reconnecting', lost)
}
