import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { findAttachment } from '../bench/experiment/store/attachments.js'
import { chromiumFlags, findChromium } from '../bench/testing/chromium.js'
import { armOf, times } from '../bench/testing/records.js'
import { scratchFolder } from '../bench/testing/scratch.js'
import { buildReport, writeReport } from './reports.js'

const HOSTILE = `</script><img src="x" onerror="window.hit=1"><script>window.hit=1</script><!-- '"`
const executablePath = findChromium()

async function reportOf(records, files = {}) {
  const folder = scratchFolder(files)
  await writeReport(folder, await buildReport({ plans: [], records }), (_, path) => findAttachment(folder, path))
  return join(folder, 'report.html')
}

function hostileReport() {
  const judge = { model: HOSTILE, lines: [{ line: HOSTILE, met: false, reason: HOSTILE }] }
  const shared = {
    suite: HOSTILE,
    mock: true,
    reason: HOSTILE,
    attachments: ['runs/diff.patch', 'runs/trajectory.json'],
    detail: { request: HOSTILE, question: HOSTILE, judge },
  }
  const records = [...armOf('A', ['P', 'F', 'F'], shared), ...armOf(HOSTILE, ['P', 'F', 'P'], shared)].map(
    (record) => ({
      ...record,
      task: record.task === 't2' ? HOSTILE : record.task,
      metrics: { tokens: 10, intentAccuracy: record.task === 't0' ? 1 : 0.5 },
    }),
  )
  return reportOf(records, {
    'runs/diff.patch': `diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+${HOSTILE}\n`,
    'runs/trajectory.json': JSON.stringify({ steps: [{ step_id: 1, source: 'agent', message: HOSTILE }] }),
  })
}

test("the judge's agreement is Cohen's kappa over the judged trials", async () => {
  const html = readFileSync(await hostileReport(), 'utf8')
  expect(html).toContain("agree on 5 of 6 judged trials; Cohen's kappa is 0.667.")
})

describe.skipIf(!executablePath)('in Chromium', () => {
  let browser
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: chromiumFlags })
  })
  afterAll(() => browser.close())

  async function open(path, options = {}) {
    const page = await browser.newPage(options)
    const problems = []
    const url = pathToFileURL(path).href
    page.on('console', (message) => problems.push(message.text()))
    page.on('pageerror', (error) => problems.push(error.message))
    page.on('request', (request) => request.url() !== url && problems.push(request.url()))
    await page.goto(url)
    return { page, problems }
  }

  test('the keyboard follows a task to its diff, and hostile text stays text', async () => {
    // Without the policy, the escaping alone has to hold.
    const { page, problems } = await open(await hostileReport(), { bypassCSP: true, colorScheme: 'dark' })
    expect(await page.locator('.stamp').textContent()).toMatch(/^MOCK/)
    expect(await page.locator('.verdict').textContent()).toContain(HOSTILE)
    await page.keyboard.press('Tab')
    await page.keyboard.press('Tab')
    await page.keyboard.press('Enter')
    expect(await page.locator('dialog[open] h2').textContent()).toContain(HOSTILE)
    expect(await page.locator('dialog .added').allTextContents()).toEqual([`+${HOSTILE}`, `+${HOSTILE}`])
    expect(await page.locator('dialog .removed').allTextContents()).toEqual(['-old', '-old'])
    await page.keyboard.press('Escape')
    expect(await page.locator('dialog[open], img').count()).toBe(0)
    expect(await page.evaluate('window.hit')).toBeUndefined()
    expect(problems).toEqual([])
  })

  test('the page holds every table row and note of results.md', async () => {
    const metrics = { tokens: 10, checksPass: 1, unintendedChanges: 0, intentAccuracy: 1 }
    const path = await reportOf([...armOf('A', ['PF', 'PE'], { metrics }), ...armOf('B', ['PP', 'PP'], { metrics })])
    const lines = readFileSync(join(path, '../results.md'), 'utf8').replaceAll('\\', '').split('\n')
    const written = lines.filter((line) => /^[|-] /.test(line)).map((line) => line.replace(/^[|-] | \|$| \| /g, ''))
    const { page } = await open(path)
    expect(written.length).toBeGreaterThan(20)
    expect(await page.locator('tr, li').allTextContents()).toEqual(expect.arrayContaining(written))
  })

  test('under its own policy it draws its plots, fits a phone, and pages a long list of tasks', async () => {
    const metrics = { tokens: 10 }
    const path = await reportOf([
      ...armOf('A', times(60, 'PF'), { metrics }),
      ...armOf('B', times(60, 'PP'), { metrics }),
    ])
    const { page, problems } = await open(path, { viewport: { width: 375, height: 700 } })
    expect(await page.locator('figure svg').count()).toBe(3)
    await page.waitForFunction(() => document.documentElement.scrollWidth <= 375)
    await page.getByText('Show more (35 left)').click()
    expect(await page.locator('.grid tbody tr').count()).toBe(50)
    await page.getByPlaceholder('Filter tasks').fill('t59')
    expect(await page.locator('.grid tbody tr').allTextContents()).toEqual(['t59✓✕ 1/2✓✓ 2/2'])
    expect(problems).toEqual([])
  })
})
