import { expect, test } from 'vitest'
import { code, list, paragraph, rich, strong, table } from './blocks.js'
import { markdownOf } from './markdown.js'

const HOSTILE = '<img> [x](y) | `z`\n# h'
const ESCAPED = '&lt;img&gt; \\[x\\](y) \\| \\`z\\` # h'

test.each([
  [{ kind: 'section', id: 's', title: HOSTILE, label: '', blocks: [] }, `## ${ESCAPED}`],
  [{ kind: 'heading', text: HOSTILE }, `### ${ESCAPED}`],
  [{ kind: 'fold', title: HOSTILE, blocks: [] }, `### ${ESCAPED}`],
  [{ kind: 'quote', text: HOSTILE }, `> ${ESCAPED}`],
  [paragraph(HOSTILE, HOSTILE), `**${ESCAPED}**: ${ESCAPED}`],
  [paragraph(rich`${strong(HOSTILE)} ${code('a`b')} ${HOSTILE}`), `**${ESCAPED}** \`\` a\`b \`\` ${ESCAPED}`],
  [paragraph(rich`${'1'}. no list`), '1\\. no list'],
  [{ kind: 'list', style: 'numbered', items: [{ text: HOSTILE, under: [HOSTILE] }] }, `1. ${ESCAPED}\n   - ${ESCAPED}`],
  [table([HOSTILE], [[HOSTILE]]), `| ${ESCAPED} |\n|---|\n| ${ESCAPED} |`],
  [{ kind: 'code', title: HOSTILE, text: '```' }, `**${ESCAPED}**\n\n\`\`\`\`\n\`\`\`\n\`\`\`\``],
])('text stays text in block %#', (block, markdown) => {
  expect(markdownOf([block])).toBe(`${markdown}\n`)
})

test('what Markdown cannot draw is left out, with no gap', () => {
  const undrawn = [{ kind: 'grid' }, { kind: 'chart', title: 'c' }, list([]), { ...paragraph('long'), pageOnly: true }]
  expect(markdownOf([paragraph('a'), ...undrawn, paragraph('b')])).toBe('a\n\nb\n')
})
