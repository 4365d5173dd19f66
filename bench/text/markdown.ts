const CONTROL = /[\u0000-\u0008\u000b-\u001f\u007f]/g

/** Makes any text one line of literal Markdown text, fit for a sentence, a heading or a table cell. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(CONTROL, '\uFFFD')
    .trim()
    .replace(/[\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#=]|^[+-](?![\p{L}\p{N}])|#$/gu, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replace(/<(?! )/g, '&lt;')
    .replace(/>/g, '&gt;')
}

function backticksAround(text: string, atLeast: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)
  return '`'.repeat(Math.max(atLeast, longest + 1))
}

/** A code span that its content cannot close. Not for table cells, where `|` needs `escapeMarkdown`. */
export function inlineCode(text: string): string {
  const line = text.replace(/\s*[\r\n]\s*/g, ' ').replace(CONTROL, '\uFFFD')
  const ticks = backticksAround(line, 1)
  const pad = ticks.length > 1 || line === '' ? ' ' : ''
  return `${ticks}${pad}${line}${pad}${ticks}`
}

/** A code block that its content cannot close. */
export function codeBlock(text: string, language = ''): string {
  const fence = backticksAround(text, 3)
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`
}

/** A table of plain text: every cell is escaped here. */
export function markdownTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const line = (cells: readonly (string | number)[]): string =>
    `| ${cells.map((cell) => escapeMarkdown(String(cell))).join(' | ')} |`
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n')
}
