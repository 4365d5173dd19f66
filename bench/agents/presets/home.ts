import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt, MEBIBYTE, tryParseJson } from '../../files/index.js'
import { rememberSecrets } from '../../text/index.js'
import { resolveInside } from '../../workspace/index.js'
import { isRecord } from '../../model/index.js'
import type { PresetCall, Login } from './preset.js'
import { pick } from './route.js'

const LARGEST_LOG_BYTES = 16 * MEBIBYTE
const MOST_TOKENS = 50
/** Google's and GitHub's stay valid after use. */
const REUSABLE_TOKEN = /^(?:1\/\/|gh[ou]_)/
export const PROXIES: string[] = ['http_proxy', 'https_proxy', 'all_proxy'].flatMap((name) => [
  name,
  name.toUpperCase(),
])

/** The variables of a launch that are set, and the user's proxies, with loopback left direct. */
export function environmentFor(wanted: PresetCall['env'], env: NodeJS.ProcessEnv): Record<string, string> {
  const proxies = pick(env, PROXIES)
  const direct = [env['no_proxy'] ?? env['NO_PROXY'], 'localhost,127.0.0.1,::1'].filter(Boolean).join(',')
  const all = {
    ...proxies,
    ...(Object.values(proxies).some(Boolean) && { no_proxy: direct, NO_PROXY: direct }),
    ...wanted,
  }
  return Object.fromEntries(Object.entries(all).flatMap(([name, value]) => (value ? [[name, value]] : [])))
}

/** Writes a launch's files and login into its home. Returns the secrets of the login. */
export function writeHome(home: string, { files, login }: PresetCall): string[] {
  const content = login && readLogin(login)
  const all = { ...files, ...(login && content && { [login.to]: content }) }
  for (const [path, text] of Object.entries(all)) {
    // Before a second run the agent has been here, and may have left links.
    mkdirSync(resolveInside(home, dirname(path)), { recursive: true })
    rmSync(join(home, path), { force: true, recursive: true })
    writeFileSync(join(home, path), text, { mode: 0o600, flag: 'wx' })
  }
  return rememberLogin(home, login)
}

/** Makes the tokens of the copied login secrets of the run. Call it again after the program, which may have refreshed them. */
export function rememberLogin(home: string, login: Login | undefined): string[] {
  const content = login ? readLog(join(home, login.to)) : ''
  const tokens = content.match(/(?<=:\s{0,2}")[\w.+/=~-]{16,8000}(?=")/g)?.slice(0, MOST_TOKENS) ?? []
  rememberSecrets(tokens)
  return tokens
}

export function readLogin({ from, only }: Login): string | undefined {
  const logins = tryParseJson(attempt(() => readFileSync(from, 'utf8')) ?? '')
  if (!isRecord(logins)) return undefined
  return JSON.stringify(only === undefined ? logins : { [only]: logins[only] }, withoutRefresh)
}

/** Using a refresh token spends it, and the new one would go with the copy: the user would be signed out. */
function withoutRefresh(key: string, value: unknown): unknown {
  return /^refresh(?:_?token)?$/i.test(key) && typeof value === 'string' && !REUSABLE_TOKEN.test(value) ? '' : value
}

/** The agent could write here, so only a plain file of a sane size is read. */
export function readLog(path: string): string {
  const entry = attempt(() => lstatSync(path))
  return entry?.isFile() && entry.size <= LARGEST_LOG_BYTES ? readFileSync(path, 'utf8') : ''
}
