import { statSync } from 'node:fs'
import { parseEnv } from 'node:util'
import { readText } from '../input/text.js'

/** Reads `.env` in the current folder. A variable that is already set wins. */
export function loadDotEnv(): void {
  if (!statSync('.env', { throwIfNoEntry: false })?.isFile()) return
  for (const [name, value] of Object.entries(parseEnv(readText('.env', { what: 'environment file' })))) {
    process.env[name] ??= value
  }
}
