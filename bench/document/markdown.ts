import { codeBlock, escapeMarkdown, inlineCode, markdownTable } from '../text/index.js'
import { trialFragment } from './address.js'
import type { Block, Document, ListItem, Span, Text } from './blocks.js'

export function renderMarkdown({ opening, blocks }: Document): string {
  const statements = opening.map(({ text, tone }): Block => ({ kind: tone === 'caution' ? 'quote' : 'text', text }))
  return markdownOf([...statements, ...blocks])
}

/** Charts, trial grids, terms, transcripts, and empty lists and tables are left out. Folds are shown open. */
export function markdownOf(blocks: readonly Block[]): string {
  return `${blocks.flatMap((block) => paragraphsOf(block, '')).join('\n\n')}\n`
}

/** `label` is the section's. It goes on every heading and title, since tables get copied out of the file. */
function paragraphsOf(block: Block, label: string): string[] {
  const titled = (text: string): string => escapeMarkdown(label ? `${text} (${label})` : text)
  const title = (text: string | undefined): string[] => (text ? [`**${titled(text)}**`] : [])
  const inner = (blocks: Block[], own = label): string[] => blocks.flatMap((each) => paragraphsOf(each, own))
  if (block.pageOnly) return []
  switch (block.kind) {
    case 'section':
      return [`## ${escapeMarkdown(block.title)}`, ...inner(block.blocks, block.label)]
    case 'heading':
      return [`${'#'.repeat(block.level ?? 3)} ${titled(block.text)}`]
    case 'text':
      return [(block.title ? `**${titled(block.title)}**: ` : '') + inline(block.text)]
    case 'fields':
      return [
        Object.entries(block.fields)
          .map(([name, value]) => `**${titled(name)}**: ${inline(value)}`)
          .join('\n'),
      ]
    case 'quote':
      return [`> ${inline(block.text)}`]
    case 'list':
      return block.items.length > 0
        ? [block.items.map((item, index) => listItem(item, index, block.style)).join('\n')]
        : []
    case 'code':
      return [...title(block.title), codeBlock(block.text, block.language)]
    case 'table':
      return block.rows.length > 0 ? [...title(block.title), markdownTable(block.header, block.rows)] : []
    case 'fold':
      return [`### ${titled(block.title)}`, ...inner(block.blocks)]
    case 'columns':
      return inner(block.columns.flat())
    case 'chart':
    case 'grid':
    case 'terms':
    case 'transcript':
      return []
  }
}

function listItem(item: ListItem, index: number, style: 'numbered' | 'checkboxes' | undefined): string {
  const { text, under } = typeof item === 'string' || Array.isArray(item) ? { text: item, under: [] } : item
  const marker = style === 'numbered' ? `${index + 1}. ` : '- '
  return [
    `${marker}${style === 'checkboxes' ? '[ ] ' : ''}${inline(text)}`,
    ...under.map((line) => `${' '.repeat(marker.length)}- ${inline(line)}`),
  ].join('\n')
}

function inline(text: Text): string {
  // Neighbouring strings are escaped as one: "1" and ". x" are harmless apart, and start a list together.
  const parts: Span[] = []
  for (const part of [text].flat()) {
    const last = parts.at(-1)
    if (typeof part === 'string' && typeof last === 'string') parts[parts.length - 1] = last + part
    else parts.push(part)
  }
  return parts.map(span).join('').trim()
}

function span(part: Span): string {
  if (typeof part !== 'string' && 'link' in part)
    return `[${escapeMarkdown(part.link)}](report.html${trialFragment(part.to)})`
  if (typeof part !== 'string') return 'code' in part ? inlineCode(part.code) : `**${escapeMarkdown(part.strong)}**`
  // Escaping trims, and the spaces around a span must stay.
  if (part.trim() === '') return part && ' '
  return `${/^\s/.test(part) ? ' ' : ''}${escapeMarkdown(part)}${/\s$/.test(part) ? ' ' : ''}`
}
