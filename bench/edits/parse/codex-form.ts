import { parseAnchor } from './hunk-body.js'

const END_OF_FILE = '*** End of File'

/** Whether the parser of codex's `apply_patch` takes these lines, which follow a file's header, as we do. */
export function isCodexForm(keyword: string | undefined, body: readonly string[]): boolean {
  if (keyword === 'Add File:') return body.every((line) => line.startsWith('+'))
  if (keyword === 'Delete File:') return body.length === 0
  const lines = body.slice(body[0]?.startsWith('*** Move to:') ? 1 : 0)
  let [last, gap] = ['', 0]
  for (const line of lines) {
    gap = line === '' ? gap + 1 : 0
    // To codex an empty line is context. It forgives one at a hunk's end, and any after the end-of-file marker.
    if (gap > 0 && (last === '' || (gap > 1 && last !== END_OF_FILE))) return false
    if (gap > 0) continue
    const fits = line.startsWith('@@')
      ? isPlainHeading(line) && !last.startsWith('@@')
      : line === END_OF_FILE || /^[-+ ]/.test(line)
    if (!fits) return false
    last = line
  }
  return lines.length > 0
}

/** `@@`, or `@@ ` and a line of the file with nothing after it. */
function isPlainHeading(line: string): boolean {
  return line.trimEnd() === '@@' || (line.startsWith('@@ ') && parseAnchor(line) === line.slice(3).trim())
}
