import { shellQuote } from '../../text/index.js'

/** The quote that is open at some place in a shell line; `$(` opens a stretch with none. */
type Quote = '' | "'" | '"'

const PIECE = /\{(?:BENCH|junit)\}|\$\(|[^]/g

/**
 * Puts `bench` in place of `{BENCH}`, as one shell word whatever quotes stand around it.
 * `{junit}` is moved out of its quotes too, for the test runner to fill in.
 */
export function fillPlaceholders(line: string, bench: string): string {
  const open: Quote[] = []
  let escaped = false
  return line.replace(PIECE, (piece) => {
    const quote = open.at(-1) ?? ''
    if (escaped) escaped = false
    else if (piece === '\\' && quote !== "'") escaped = true
    else followQuotes(open, piece)
    if (piece === '{BENCH}') return shellQuote(bench) === bench ? bench : `${quote}${shellQuote(bench)}${quote}`
    return piece === '{junit}' ? `${quote}${piece}${quote}` : piece
  })
}

function followQuotes(open: Quote[], piece: string): void {
  const quote = open.at(-1) ?? ''
  if (piece === (quote || ')')) open.pop()
  else if (quote !== "'" && piece === '$(') open.push('')
  else if (quote === '' && (piece === "'" || piece === '"')) open.push(piece)
}

/** The paths under `{BENCH}` that a shell line spells out. */
export function benchPathsIn(line: string): string[] {
  return [...line.matchAll(/"\{BENCH\}\/([^"]+)"|\{BENCH\}["']?\/([^\s"'`;|&<>(),:]+)/g)].flatMap(
    ([, quoted, bare]) => quoted ?? bare ?? [],
  )
}
