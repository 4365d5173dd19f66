import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { InputError, kindOf, readJson, tryParseJson } from '../../files/index.js'
import { isRecord } from '../../model/index.js'
import { mapStrings } from '../../text/index.js'

const word = z.union([z.string(), z.number(), z.boolean()]).transform(String)
const strings = z.record(z.string(), word).default({})

const serverSchema = z
  .object({
    type: z.enum(['stdio', 'http', 'streamable-http', 'sse']).optional(),
    command: z.string().min(1).optional(),
    args: z.array(word).default([]),
    env: strings,
    url: z.string().min(1).optional(),
    headers: strings,
  })
  .refine(({ command, url }) => (command === undefined) !== (url === undefined), { error: 'give `command` or `url`' })

const fileSchema = z.object({ mcpServers: z.record(z.string(), serverSchema) })

export type Server = z.infer<typeof serverSchema>
export type Servers = Readonly<Record<string, Server>>
type Variables = Readonly<Record<string, string | undefined>>

const REFERENCE = /\$\{(\w+)(?::-([^}]*))?\}/g

/** Reads a file in the form of `.mcp.json`. `variables` are those that the agent gets. */
export function readServers(path: string, variables: Variables): Servers {
  const { mcpServers: servers } = readJson(path, fileSchema, { what: 'MCP file' })
  const names = Object.keys(servers)
  if (names.length === 0) throw new InputError(`${path}: mcpServers is empty. Add a server.`)
  const misnamed = names.find((name) => !/^[\w-]+$/.test(name))
  if (misnamed !== undefined)
    throw new InputError(`${path}: not every program takes the name "${misnamed}". Use letters, digits, - and _.`)
  for (const [, name = '', fallback] of JSON.stringify(servers).matchAll(REFERENCE))
    if (fallback === undefined && variables[name] === undefined)
      throw new InputError(
        `${path} uses \${${name}}, which the agent does not get. Set it, and pass --agent-env ${name}.`,
      )
  return servers
}

/** Fills in variables. A relative path leads into the copy, or else to a file in one of `folders`. */
export function resolveServers(servers: Servers, variables: Variables, copy: string, folders: string[]): Servers {
  const locate = (given: string): string =>
    existsSync(join(copy, given))
      ? given
      : (folders
          .map((folder) => resolve(folder, given))
          .find((path) => /[./]/.test(given) && kindOf(path) === 'file') ?? given)
  const filled = mapStrings(servers, (text) =>
    text.replaceAll(REFERENCE, (_all, name: string, fallback = '') => variables[name] || fallback),
  )
  return mapServers(filled, (server) => ({
    ...server,
    command: server.command && locate(server.command),
    args: server.args.map(locate),
  }))
}

export function mapServers<Value>(servers: Servers | undefined, map: (server: Server) => Value): Record<string, Value> {
  return Object.fromEntries(Object.entries(servers ?? {}).map(([name, server]) => [name, map(server)]))
}

/** A program's settings file without these servers. `key` names its table of servers. */
export async function withoutServers(path: string, text: string, key: string, names: string[]): Promise<string> {
  if (path.endsWith('.toml')) {
    const table = new RegExp(`^\\s*\\[${key}\\.["']?(?:${names.join('|')})["']?[\\].]`)
    return text
      .split(/^(?=[ \t]*\[[\w"'])/m)
      .filter((section) => !table.test(section))
      .join('')
  }
  const settings: unknown = tryParseJson(text) ?? (await import('jsonc-parser')).parse(text)
  const servers = isRecord(settings) ? settings[key] : undefined
  if (!isRecord(settings) || !isRecord(servers) || !names.some((name) => name in servers)) return text
  const kept = Object.entries(servers).filter(([name]) => !names.includes(name))
  return `${JSON.stringify({ ...settings, [key]: Object.fromEntries(kept) }, undefined, 2)}\n`
}
