import { tryParseJson } from '../../files/index.js'

/** No name of a model, a tool or a setting is this long. */
const LONGEST_STRING = 400
const [QUOTE, BACKSLASH] = [0x22, 0x5c]

/**
 * A request's JSON with its long strings emptied. They are nearly all of its bytes, and nothing that is decided before
 * it is sent on depends on them. Undefined when it is not JSON.
 */
export function outlineOf(bytes: Buffer): unknown {
  // No byte of a UTF-8 sequence looks like a quote.
  const outline = Buffer.allocUnsafe(bytes.length)
  let [length, copied] = [0, 0]
  for (let open = bytes.indexOf(QUOTE); open >= 0;) {
    let close = bytes.indexOf(QUOTE, open + 1)
    while (isEscaped(bytes, close)) close = bytes.indexOf(QUOTE, close + 1)
    if (close < 0) return undefined
    if (close - open > LONGEST_STRING) {
      length += bytes.copy(outline, length, copied, open + 1)
      copied = close
    }
    open = bytes.indexOf(QUOTE, close + 1)
  }
  length += bytes.copy(outline, length, copied)
  return tryParseJson(outline.toString('utf8', 0, length))
}

function isEscaped(bytes: Buffer, at: number): boolean {
  let start = at
  while (bytes[start - 1] === BACKSLASH) start--
  return (at - start) % 2 === 1
}
