import { shellQuote } from '../../text/words.js'

type Quoting = 'bare' | 'single' | 'double'

const PIECE = /\{(?:BENCH|junit)\}|\$\(|[^]/g

const quoters: Record<Quoting, (path: string) => string> = {
  bare: shellQuote,
  single: (path) => path.replaceAll("'", `'\\''`),
  double: (path) => path.replace(/["$`\\]/g, '\\$&'),
}

/** Puts paths into a shell line, each quoted as its place in the line demands. */
export function fillPlaceholders(line: string, paths: { BENCH: string; junit?: string }): string {
  const open: Quoting[] = []
  let escaped = false
  return line.replace(PIECE, (piece) => {
    const quoting = open.at(-1) ?? 'bare'
    const path = piece === '{BENCH}' ? paths.BENCH : piece === '{junit}' ? paths.junit : undefined
    if (escaped) escaped = false
    else if (piece === '\\' && quoting !== 'single') escaped = true
    else followQuotes(open, piece)
    return path === undefined ? piece : quoters[quoting](path)
  })
}

function followQuotes(open: Quoting[], piece: string): void {
  const quoting = open.at(-1) ?? 'bare'
  if (piece === { bare: ')', single: "'", double: '"' }[quoting]) open.pop()
  else if (quoting !== 'single' && piece === '$(') open.push('bare')
  else if (quoting === 'bare' && piece === "'") open.push('single')
  else if (quoting === 'bare' && piece === '"') open.push('double')
}

/** The paths under `{BENCH}` that a shell line spells out. */
export function benchPathsIn(line: string): string[] {
  return [...line.matchAll(/\{BENCH\}["']?\/([^\s"'`;|&<>(),:]+)/g)].flatMap(([, path]) => path ?? [])
}
