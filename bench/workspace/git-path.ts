/** A text in git's quotes, with octal bytes for anything unusual: `é"` becomes `"\303\251\""`. */
export function inGitQuotes(text: string): string {
  const escaped = Buffer.from(text)
    .toString('latin1')
    .replace(/["\\]/g, '\\$&')
    .replace(/[^ -~]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)
  return `"${escaped}"`
}

/** Writes a path as git does in a diff. With `readable`, as under `core.quotePath=false`: letters such as `é` need no quotes. */
export function quotePath(path: string, { readable = false } = {}): string {
  const needsQuotes = /["\\\p{Cc}]| $/u.test(path) || (!readable && /[^ -~]/.test(path))
  return needsQuotes ? inGitQuotes(path) : path
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' }

/** Reads a path that git wrote. `decode` gets the bytes of a quoted one, which need not be UTF-8. */
export function unquotePath(written: string, decode: (bytes: Buffer) => string): string {
  if (written.length < 2 || !written.startsWith('"') || !written.endsWith('"')) return written
  const latin1 = Buffer.from(written.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-3][0-7]{2}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    )
  return decode(Buffer.from(latin1, 'latin1'))
}
