import { fromBytes } from './bytes.js'

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' }

/** Writes a path as git does: in quotes, with octal bytes, when it holds anything unusual. */
export function quotePath(path: string): string {
  if (/^[ -~]*$/.test(path) && !/["\\]| $/.test(path)) return path
  const escaped = Buffer.from(path)
    .toString('latin1')
    .replace(/["\\]/g, '\\$&')
    .replace(/[^ -~]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)
  return `"${escaped}"`
}

export function unquotePath(written: string): string {
  if (written.length < 2 || !written.startsWith('"') || !written.endsWith('"')) return written
  const latin1 = Buffer.from(written.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-3][0-7]{2}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    )
  return fromBytes(Buffer.from(latin1, 'latin1'))
}
