import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import type { AttachmentFinder, Results, RunData, SuiteSummary } from '../../bench/experiment/index.js'
import { packagePath } from '../../bench/files/index.js'
import { escapeMarkup, groupBy } from '../../bench/text/index.js'
import { reportsOf } from '../../bench/instruments.js'
import { cautions, mockLabel, suiteNotes, suitesInOrder, verdictSentences } from '../sentences.js'
import { styles } from './styles.js'
import { suiteView } from './suite.js'
import type { SuiteView } from '../../bench/document/index.js'

/** Characters of trial details in one report. */
const ROOM = 12_000_000

/** `report.html`: one file, with the verdict in its markup and the rest drawn from its data. It can load nothing. */
export async function renderHtml(
  { results, records, plans }: RunData & { results: Results },
  find: AttachmentFinder,
): Promise<string> {
  const suites = suitesInOrder(results)
  const bySuite = groupBy(records, ({ suite }) => suite)
  const views: SuiteView[] = []
  for (const [name, suite] of suites) {
    const own = bySuite.get(name) ?? []
    const section = (await (await reportsOf({ plans, records: own }))[0]?.html())?.section
    views.push(
      suiteView({
        name,
        suite,
        records: own,
        plans,
        section,
        find,
        notes: suiteNotes(suite, own),
        room: ROOM / suites.length,
      }),
    )
  }
  const script = readFileSync(packagePath('dist', 'reporters', 'html', 'page.bundle.js'), 'utf8')
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`
  const stamps = stampsOf(results)
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>${escapeMarkup([...stamps, 'intentbench report'].join(' · '))}</title>
<style>${styles}</style>
</head>
<body>
${stamps.length > 0 ? `<p class="stamp" role="note">${escapeMarkup(stamps.join(' · '))}</p>` : ''}
<header>
<h1>intentbench report</h1>
${suites.map(([name, suite], index) => verdictMarkup(name, suite, results, index)).join('\n') || '<p class="verdict">Nothing was measured.</p>'}
${cautions(results)
  .map((caution) => `<p class="caution">${escapeMarkup(caution)}</p>`)
  .join('\n')}
<noscript><p>The plots and tasks need JavaScript. results.md has the same figures.</p></noscript>
</header>
<main></main>
<dialog aria-labelledby="task-title"></dialog>
<script type="application/json" id="data">${JSON.stringify(views).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`
}

function stampsOf({ provenance, partial }: Results): string[] {
  const mock = mockLabel(provenance)
  return [
    mock === 'MOCK' ? 'MOCK: no real model was measured' : mock,
    partial && 'PARTIAL',
    provenance.replayed > 0 && 'REPLAYED',
  ].flatMap((stamp) => stamp || [])
}

function verdictMarkup(name: string, suite: SuiteSummary, results: Results, index: number): string {
  const verdicts = suite.comparisons.filter(({ metric }) => metric === 'passed').map(({ verdict }) => verdict)
  return verdictSentences(name, suite, results)
    .map(
      (sentence, pair) =>
        `<p class="verdict ${verdicts[pair] ?? ''}"><a href="#suite-${index}">${escapeMarkup(sentence)}</a></p>`,
    )
    .join('\n')
}
