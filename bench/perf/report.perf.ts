import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { Bench } from 'tinybench'
import { buildReport, writeReport } from '../../reporters/reports.js'
import { chromiumFlags, findChromium } from '../testing/chromium.js'
import { armOf, times } from '../testing/records.js'
import { makeScratch, removeTree } from '../workspace/index.js'
import type { Benchmark } from './main.js'
import { sized } from './size.js'

export const run: Benchmark = async () => {
  const executablePath = findChromium()
  if (executablePath === undefined) return 'Unavailable: Chromium is not installed.'
  const folder = makeScratch('report')
  const diff = join(folder, 'diff.patch')
  writeFileSync(diff, `@@ -1,60 +1,60 @@\n${'-const before = 1\n+const after = 2\n'.repeat(60)}`)
  const more = { metrics: { tokens: 1000 }, attachments: ['runs/diff.patch'] }
  const records = [...armOf('A', times(sized(1000), 'PFPFP'), more), ...armOf('B', times(sized(1000), 'PPPFP'), more)]
  await writeReport(folder, await buildReport({ plans: [], records }), () => diff)
  const path = join(folder, 'report.html')
  const browser = await chromium.launch({ executablePath, args: chromiumFlags })
  try {
    const bench = new Bench({ iterations: sized(5), time: 0, warmup: false, throws: true }).add('open', async () => {
      const page = await browser.newPage()
      await page.goto(pathToFileURL(path).href)
      await page.locator('.grid tbody tr').first().waitFor()
      await page.close()
    })
    const [task] = await bench.run()
    const ms = task?.result.state === 'completed' ? task.result.latency.p50.toFixed(0) : 'unavailable'
    return `A report of 10,000 trials, each with a diff, is ${(statSync(path).size / 1e6).toFixed(1)} MB and opens in a new Chromium page in ${ms} ms (median of 5).`
  } finally {
    await browser.close()
    removeTree(folder)
  }
}
