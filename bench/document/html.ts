import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { packagePath } from '../files/index.js'
import { escapeMarkup } from '../text/index.js'
import type { Document, Statement } from './blocks.js'
import { styles } from './styles.js'
import type { TrialGrid } from './trial-grid.js'

/** One file that loads nothing. The opening is in its markup, and its script draws the rest from data. */
export function renderHtml({ title, stamps, opening, blocks }: Document, grids: readonly TrialGrid[] = []): string {
  const script = readFileSync(packagePath('dist', 'bench', 'document', 'page.bundle.js'), 'utf8')
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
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

function statementMarkup({ text, tone, section }: Statement): string {
  const words = section ? `<a href="#${escapeMarkup(section)}">${escapeMarkup(text)}</a>` : escapeMarkup(text)
  return `<p class="${tone === 'caution' ? tone : `verdict ${tone}`}">${words}</p>`
}
