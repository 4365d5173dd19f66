import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { packagePath } from '../files/index.js'
import { escapeMarkup } from '../text/index.js'
import type { Block, Document, Statement } from './blocks.js'
import { styles } from './styles.js'
import type { TrialGrid } from './trial-grid.js'

/** How a page shows that intentbench wrote it. */
export const PAGE_SIGNATURE = /^<!doctype html>[^]{0,200}<meta name="generator" content="intentbench">/

/** The page for the same blocks as a Markdown file. A heading that opens them is its title. */
export function pageOf(blocks: readonly Block[], stamps: string[] = []): string {
  const [first, ...rest] = blocks
  const titled =
    first?.kind === 'heading' ? { title: first.text, blocks: rest } : { title: 'intentbench', blocks: [...blocks] }
  return renderHtml({ ...titled, stamps, opening: [] })
}

/** One file that loads nothing. The opening is in its markup, and its script draws the rest from data. */
export function renderHtml(
  { title, stamps, facts = [], opening, blocks }: Document,
  grids: readonly TrialGrid[] = [],
): string {
  const script = readFileSync(packagePath('dist', 'bench', 'document', 'page.bundle.js'), 'utf8')
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="intentbench">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>${escapeMarkup([...stamps, title].join(' · '))}</title>
<style>${styles}</style>
</head>
<body>
${stamps.length > 0 ? `<p class="stamp" role="note">${escapeMarkup(stamps.join(' · '))}</p>` : ''}
<header>
<h1>${escapeMarkup(title)}</h1>
${facts.length > 0 ? `<p class="facts">${facts.map((fact) => `<span>${escapeMarkup(fact)}</span>`).join(' ')}</p>` : ''}
${opening.map(statementMarkup).join('\n')}
<noscript><p>The rest of this page needs JavaScript. The Markdown file beside it has the same figures.</p></noscript>
</header>
<main></main>
<dialog aria-labelledby="task-title"></dialog>
<script type="application/json" id="data">${JSON.stringify({ blocks, grids }).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`
}

/** A verdict's claim, up to its first colon after any label, stands out from its figures. */
function statementMarkup({ text, tone, section }: Statement): string {
  if (tone === 'caution') return `<p class="caution">${escapeMarkup(text)}</p>`
  const claim = /^(?:[A-Z]{4,}\b[^:]*: )*.*?(?:: |$)/s.exec(text)?.[0] ?? ''
  const words = `<strong>${escapeMarkup(claim)}</strong>${escapeMarkup(text.slice(claim.length))}`
  return `<p class="verdict ${tone}">${section ? `<a href="#${escapeMarkup(section)}">${words}</a>` : words}</p>`
}
