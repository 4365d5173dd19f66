import { commentsIn, type SyntaxTree } from '../../syntax/index.js'

export interface WordCounts {
  codeTokens: number
  commentWords: number
}

// A formatter adds and drops brackets, quotes, commas and semicolons, so they are no tokens. The words of a string
// are, so that code cannot shrink by moving into one.
const TOKEN =
  /\d[\w.]*|[\p{L}\p{M}\p{N}_$]+|[=!]==|[-+*/%|&^:<>=!]=|=>|->|::|&&|\|\||\?[?.]|\+\+|--|\*\*|\.\.\.|[^\s;,(){}[\]'"`\\]/gu
const WORD = /[\p{L}\p{M}\p{N}_]+/gu

export function wordCountsOf(tree: SyntaxTree): WordCounts {
  const counts = { codeTokens: 0, commentWords: 0 }
  const tokensIn = (start: number, end?: number): number => tree.source.slice(start, end).match(TOKEN)?.length ?? 0
  let at = 0
  for (const { start, end, text } of commentsIn(tree)) {
    counts.codeTokens += tokensIn(at, start)
    counts.commentWords += text.match(WORD)?.length ?? 0
    at = Math.max(at, end)
  }
  counts.codeTokens += tokensIn(at)
  return counts
}
