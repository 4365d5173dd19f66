import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { findAttachment } from '../bench/experiment/store/attachments.js'
import { chromiumFlags, findChromium } from '../bench/testing/chromium.js'
import { runCli } from '../bench/testing/cli.js'
import { CAP_PROJECT } from '../bench/testing/audit-project.js'
import { armOf, times } from '../bench/testing/records.js'
import { scratchFolder, writeFiles } from '../bench/testing/scratch.js'
import { buildReport, writeReport } from './reports.js'

const HOSTILE = `</script><img src="x" onerror="window.hit=1"><script>window.hit=1</script><!-- '"`
const executablePath = findChromium()
/** Chromium would draw its own toolbar and start spare processes, which doubles the cost of each page. */
const LEAN = [
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess,RenderDocument',
  '--disable-software-rasterizer',
]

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

const ARMS = ['first', 'second', 'third'].map((end) => `an-agent-with-a-long-name-that-differs-only-at-its-end-${end}`)
const LONG_LINE = 'https://example.test/'.repeat(20)

/** Three priced arms. The first asks on t0's repeat 1, and breaks tests on t1; t2 fails everywhere. */
function codingReport() {
  const steps = times(30, 'ls').map((cmd, index) => ({
    step_id: index + 1,
    source: 'agent',
    tool_calls: [{ function_name: 'bash', arguments: { cmd } }],
    observation: { results: [{ content: `${LONG_LINE}\n`.repeat(20) }] },
  }))
  const outcomes = [['PF', 'FF', 'FF', 'PP'], ...times(2, '').map(() => ['PP', 'PP', 'FF', 'PP'])]
  const records = ARMS.flatMap((arm, index) =>
    armOf(arm, outcomes[index], {
      run: '20260131T093000-abcdef',
      model: 'big',
      settings: { agent: 'coder', layer: 'none', instructions: index > 0 ? 'AGENTS.md 0123abcd' : 'none' },
      metrics: { tokens: 1000, costUsd: 0.25 },
      bill: { tokens: 1000, costUsd: 0.25 },
      attachments: ['runs/diff.patch', 'runs/checks.txt', 'runs/trajectory.json'],
    }),
  ).map((record) => ({
    ...record,
    detail: { request: record.task === 't3' ? 'Mend the leaking kettle.' : 'Fix it.' },
    ...(record.status === 'failed' && {
      miss: { t0: 'asked', t1: 'broke-tests', t2: 'other' }[record.task],
      reason: record.task === 't1' ? 'The rounding test broke.' : 'No.',
    }),
  }))
  return reportOf(records, {
    'runs/diff.patch': `diff --git a/x b/x\n@@ -1 +1 @@\n-old\n+${LONG_LINE}\n`,
    'runs/checks.txt': 'not ok 1\n  expected: 5\n',
    'runs/trajectory.json': JSON.stringify({ steps }),
  })
}

/** Text that reaches past the window's side, or that only sideways scrolling would show. */
function cutOff() {
  const root = document.querySelector('dialog[open]') ?? document.body
  return [...root.querySelectorAll('*')]
    .filter((each) => each.checkVisibility() && !each.closest('.repeats'))
    .filter((each) => each.getBoundingClientRect().right > innerWidth + 1 || each.getBoundingClientRect().left < -1)
    .map((each) => each.outerHTML.slice(0, 80))
}

test("the judge's agreement is Cohen's kappa over the judged trials", async () => {
  const html = readFileSync(await hostileReport(), 'utf8')
  expect(html).toContain("agree on 5 of 6 judged trials; Cohen's kappa is 0.667.")
})

describe.skipIf(!executablePath)('in Chromium', () => {
  let browser
  let sharedPage
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: [...chromiumFlags, ...LEAN] })
    sharedPage = await browser.newPage()
  })
  afterAll(() => browser.close())

  /** A new page costs a process, so only a test with `options` for the browser gets its own. */
  async function open(path, { hash = '', viewport = { width: 1280, height: 800 }, ...options } = {}) {
    const page = Object.keys(options).length > 0 ? await browser.newPage(options) : sharedPage
    if (page !== sharedPage) onTestFinished(() => page.close())
    const problems = []
    const url = pathToFileURL(path).href
    page.on('console', (message) => problems.push(message.text()))
    page.on('pageerror', (error) => problems.push(error.message))
    page.on('request', (request) => !request.url().startsWith(url) && problems.push(request.url()))
    await page.setViewportSize(viewport)
    await page.goto(url + hash)
    return { page, problems }
  }

  test('the keyboard follows a task to its diff, and hostile text stays text', async () => {
    // Without the policy, the escaping alone has to hold.
    const { page, problems } = await open(await hostileReport(), { bypassCSP: true, colorScheme: 'dark' })
    expect(await page.locator('.stamp').textContent()).toMatch(/^MOCK/)
    expect(await page.locator('.verdict').textContent()).toContain(HOSTILE)
    await page.locator('.controls button').filter({ visible: true }).last().focus()
    await page.keyboard.press('Tab')
    await page.keyboard.press('Enter')
    expect(await page.locator('dialog[open] h2').textContent()).toContain(HOSTILE)
    expect(await page.locator('dialog .added').allTextContents()).toEqual([`+${HOSTILE}`, `+${HOSTILE}`])
    expect(await page.locator('dialog .removed').allTextContents()).toEqual(['-old', '-old'])
    await page.keyboard.press('Escape')
    await page.waitForURL((url) => url.hash === '')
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
    await expect.poll(() => page.locator('figure svg').count()).toBe(3)
    await page.waitForFunction(() => document.documentElement.scrollWidth <= 375)
    await page.getByText('Show more (35 left)').click()
    expect(await page.locator('.grid tbody tr').count()).toBe(50)
    await page.getByRole('searchbox').fill('t59')
    expect(await page.locator('.grid tbody tr').allTextContents()).toEqual(['t59✓✕ 1/2✓✓ 2/2'])
    expect(problems).toEqual([])
  })

  describe('with three arms of a coding agent', () => {
    const tasksOf = (page) => page.locator('.grid th a').allTextContents()
    const chosenRepeat = (page) => page.locator('.repeats [aria-pressed=true]').getAttribute('aria-label')
    const openCoding = async (options = {}) => (await open(await codingReport(), options)).page

    test('the top gives the date, the whole cost and what each arm is', async () => {
      const page = await openCoding()
      expect(await page.locator('.facts span').allTextContents()).toEqual(
        expect.arrayContaining(['Run on 2026-01-31 09:30 UTC', '24 trials', '$6.00 in all']),
      )
      expect(await page.locator('.cards td').nth(1).textContent()).toBe('The baseline. Runs the coder agent on big.')
      expect(await page.locator('.cards tbody tr').nth(1).locator('td').allTextContents()).toEqual([
        ARMS[1],
        'Runs the coder agent on big, with the instructions in AGENTS.md.',
        '75%',
        '$0.25',
      ])
    })

    test('a mark opens its own repeat, which survives a reload, and Back closes it', async () => {
      const page = await openCoding()
      await page.getByRole('row', { name: /^t1/ }).getByLabel('Repeat 1: failed, broke-tests').click()
      expect(await chosenRepeat(page)).toBe('Repeat 1: failed, passed, passed')
      await page.reload()
      expect(await chosenRepeat(page)).toBe('Repeat 1: failed, passed, passed')
      await page.getByRole('button', { name: /^Repeat 0/ }).click()
      expect(page.url()).toContain('repeat=0')
      await page.goBack()
      await page.locator('dialog').waitFor({ state: 'hidden' })
    })

    test('a link from outside opens its trial, closes in place, and says when the task is not there', async () => {
      const page = await openCoding({ hash: '#suite=suite&task=t0&repeat=0' })
      expect(await page.locator('.repeats button').allTextContents()).toEqual(['0 ✓✓✓', '1 ✕✓✓'])
      expect(await chosenRepeat(page)).toMatch(/^Repeat 0/)
      await page.getByRole('button', { name: 'Close' }).click()
      await page.waitForURL((url) => url.protocol === 'file:' && url.hash === '')
      await page.goto(`${page.url()}suite=suite&task=gone`)
      await page.getByText('This report does not hold that task.').waitFor()
    })

    test('the search reads requests and reasons, and says when nothing matches', async () => {
      const page = await openCoding()
      for (const [words, found] of [
        ['KETTLE mend', ['t3']],
        ['rounding', ['t1']],
        ['teapot', []],
      ]) {
        await page.getByRole('searchbox').fill(words)
        expect(await tasksOf(page)).toEqual(found)
      }
      expect(await page.getByRole('status').textContent()).toBe('No task matches "teapot".')
    })

    test('filters are kept in the address, also while a trial is open', async () => {
      const page = await openCoding()
      for (const [name, found] of [
        ['Failures (3)', ['t1', 't0', 't2']],
        ['Arms disagree (2)', ['t1', 't0']],
        ['asked (1)', ['t0']],
      ]) {
        await page.getByRole('button', { name }).click()
        expect(await tasksOf(page)).toEqual(found)
      }
      await page.locator('.grid th a').click()
      await page.reload()
      expect([await tasksOf(page), await chosenRepeat(page)]).toEqual([['t0'], 'Repeat 1: failed, passed, passed'])
    })

    test('the arms stand side by side with their sections in line, under headings that stay in view', async () => {
      const page = await openCoding({ hash: '#suite=suite&task=t1' })
      const boxesOf = async (locator) => Promise.all((await locator.all()).map((each) => each.boundingBox()))
      // Only the first arm has a "Why" above its diff.
      const diffs = await boxesOf(page.locator('dialog').getByText('Diff', { exact: true }))
      expect([new Set(diffs.map(({ x }) => x)).size, new Set(diffs.map(({ y }) => y)).size]).toEqual([3, 1])
      await page.locator('dialog').evaluate((dialog) => dialog.scrollTo(0, 10_000))
      expect(await page.locator('dialog').evaluate((dialog) => dialog.scrollTop)).toBeGreaterThan(200)
      for (const { y } of await boxesOf(page.locator('.arms button'))) expect(y).toBeGreaterThan(20)
      expect(await page.evaluate(cutOff)).toEqual([])
    })

    test('a fold opens in every arm, stays open across repeats, and keeps the lines of check output', async () => {
      const page = await openCoding({ hash: '#suite=suite&task=t1&repeat=0' })
      await page.getByText('Check output').first().click()
      await page.getByRole('button', { name: /^Repeat 1/ }).click()
      const outputs = page.locator('details[open]', { hasText: 'Check output' }).locator('pre')
      expect(await outputs.allInnerTexts()).toEqual(times(3, 'not ok 1\n  expected: 5'))
    })

    test('a transcript is one tab stop', async () => {
      const page = await openCoding({ hash: '#suite=suite&task=t1' })
      await page.getByText('Conversation (30 tool calls)').first().focus()
      const stops = []
      for (const key of ['Tab', 'Tab']) {
        await page.keyboard.press(key)
        stops.push(await page.evaluate(() => document.activeElement.className || document.activeElement.tagName))
      }
      expect(stops).toEqual(['transcript', 'SUMMARY'])
    })

    test('at 390 px nothing is cut off, and a trial shows the arm that was chosen', async () => {
      const page = await openCoding({ viewport: { width: 390, height: 800 } })
      const openAll = () =>
        page.evaluate(() => document.querySelectorAll('details').forEach((fold) => (fold.open = true)))
      await openAll()
      await page.locator('figure svg').first().waitFor()
      expect(await page.evaluate(cutOff)).toEqual([])
      expect(await page.locator('figure .legend').innerText()).toMatch(/first[^]*second[^]*third/)
      await page.getByLabel('Repeat 1: failed, asked').click()
      await openAll()
      expect(await page.evaluate(cutOff)).toEqual([])
      expect(await page.locator('dialog').innerText()).toContain('It asked a question and stopped.')
      await page.getByRole('button', { name: ARMS[1] }).click()
      expect(await page.locator('dialog').innerText()).not.toContain('It asked a question and stopped.')
    })
  })

  test("a user's own experiment shows its task, and each arm's prompts and replies, short or long", async () => {
    const cwd = scratchFolder({
      'own.suite.ts': `import { experiment } from 'intentbench'
        const ask = (prompt) => (task, trial) => trial.chat({ messages: [{ role: 'user', content: prompt + task.text }] })
        experiment('own', {
          tasks: [{ id: 'refund', text: 'The kettle leaks. ' + process.env.SHOP_TOKEN }],
          arms: { terse: ask('Be brief. '), guided: ask('Be kind. '.repeat(300)) },
          mock: () => 'So sorry.',
          score: () => ({ passed: false }),
        })`,
    })
    await runCli(['run', 'own.suite.ts', '--mock'], { cwd, env: { SHOP_TOKEN: 'tok-1234567890abcdef' } })
    const { page } = await open(join(cwd, 'results/report.html'), { hash: '#suite=own&task=refund' })
    const request = 'The kettle leaks. [redacted]'
    expect(await page.locator('.sheet > p').allTextContents()).toEqual(['Task', `text: ${request}`])
    expect(await page.locator('.said').allTextContents()).toEqual([
      `Be brief. ${request}`,
      'So sorry.',
      'Be kind. '.repeat(300) + request,
      'So sorry.',
    ])
  })

  test('an edit trial shows its instruction and diff, and the terms are explained', async () => {
    const cwd = scratchFolder()
    await runCli(['run', '--suite', 'edits', '--mock', '--draw', '1', '--repeats', '1', '--arms', 'udiff'], { cwd })
    const { page } = await open(join(cwd, 'results/report.html'))
    expect(await page.locator('dfn').allTextContents()).toEqual(
      expect.arrayContaining(['Raw', 'Strict', 'SEMANTIC-DRIFT']),
    )
    await page.locator('.grid th a').click()
    expect(await page.locator('.sheet > .title').textContent()).toMatch(/^Instruction/)
    expect(await page.locator('dialog :is(.added, .removed)').count()).toBeGreaterThan(0)
  })

  test.each([
    [
      ['audit', 'BOX-CAP-001', '--mock', '--no-execute'],
      '.intentbench/audit/mock-report.html',
      /^MOCK[^]*Direction A: [^]*Drift findings/,
    ],
    [['checklist', 'spec.md', '--out', 'out'], 'out/checklist.html', /^Checklist: spec.md[^]*reject an empty name/],
  ])("%j writes a page, but never over a file of the user's", async (args, path, text) => {
    const cwd = scratchFolder({ ...CAP_PROJECT, 'spec.md': 'The server MUST reject an empty name.\n' })
    expect(await runCli(args, { cwd })).toMatchObject({ exitCode: 0 })
    const { page, problems } = await open(join(cwd, path))
    expect([await page.locator('body').innerText(), problems]).toEqual([expect.stringMatching(text), []])
    writeFiles(cwd, { [path]: 'Mine.' })
    expect(await runCli(args, { cwd })).toMatchObject({ exitCode: 2 })
    expect(readFileSync(join(cwd, path), 'utf8')).toBe('Mine.')
  })
})
