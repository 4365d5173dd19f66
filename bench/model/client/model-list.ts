import { z } from 'zod'
import { messageOf, tryParseJson } from '../../files/index.js'
import type { Backend } from '../backend.js'
import { openDispatcher } from './transport.js'

const PATIENCE_MS = 10_000

const listSchema = z.union([
  z.object({ data: z.array(z.object({ id: z.string() })) }).transform(({ data }) => data.map(({ id }) => id)),
  z
    .object({ models: z.array(z.object({ name: z.string() })) })
    .transform(({ models }) => models.map(({ name }) => name.replace(/^models\//, ''))),
])

/** `models` is undefined where the answer holds no list. */
export type ModelList = { status: number; models: string[] | undefined } | { unreachable: string }

/** Asks an endpoint for its models, which costs nothing and shows whether it takes the key. */
export async function listModels(
  { url, protocol, model, headers }: Backend,
  env: NodeJS.ProcessEnv,
): Promise<ModelList> {
  const path = `${url.pathname.slice(0, -protocol.path(model).length)}models${url.search}`
  const dispatcher = await openDispatcher(url, env)
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS)
    const { statusCode, body } = await dispatcher.request({ origin: url.origin, path, method: 'GET', headers, signal })
    return { status: statusCode, models: listSchema.safeParse(tryParseJson(await body.text())).data }
  } catch (error) {
    return { unreachable: messageOf(error) }
  } finally {
    await dispatcher.destroy()
  }
}
