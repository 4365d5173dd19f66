import { statSync } from 'node:fs'
import { rememberDotEnv } from '../text/index.js'
import { readText } from '../files/index.js'

/** Reads `.env` in the current folder. A variable that is already set wins. */
export async function loadDotEnv(): Promise<void> {
  if (!statSync('.env', { throwIfNoEntry: false })?.isFile()) return
  // Node 20's own parser drops a variable that follows an indented comment or a line of spaces.
  const { parse } = await import('dotenv')
  const variables = parse(readText('.env', { what: 'environment file' }))
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value
  rememberDotEnv(variables)
}
