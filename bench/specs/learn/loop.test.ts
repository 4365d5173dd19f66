import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packagePath } from '../../files/package.js'
import { scratchFolder } from '../../testing/scratch.js'
import type { Checklist, OfferedChecklist } from '../checklist.js'
import { buildChecklist } from '../engine/build.js'
import { builtInEngine, type Engine } from '../runner.js'
import { selectFeature, selectSpecs } from '../select.js'
import { assessAll } from '../subject.js'
import { planBacklog, staleFiles } from './backlog.js'
import { readBaseline } from './baseline.js'
import { gapReportSchema, gapTypes } from './formats.js'
import { gapMapFor } from './gap-map.js'
import { curveOf, readHistory } from './history.js'
import { liveSource } from './live-source.js'
import { learn, type LoopOptions } from './loop.js'
import { literal } from './test-source.js'

const webhooks = packagePath('fixtures/specs/webhooks.md')

function engineThat(change: (checklist: Checklist) => OfferedChecklist): Engine {
  return { ...builtInEngine, run: async (spec) => ({ checklist: change(buildChecklist(spec)) }) }
}

const weak = engineThat(({ items }) => ({
  sufficient: true,
  items: [
    { ...items[0], text: items[0].evidence.quote },
    { ...items[1], text: items[1].text.replace(' not', '') },
    ...items.slice(3),
    { text: 'Implement the module.' },
  ],
}))

function project() {
  const folder = scratchFolder()
  const [out, testsFolder] = [join(folder, 'out'), join(folder, 'tests')]
  const run = (engine: Engine, more: Partial<LoopOptions> = {}) =>
    learn({
      subjects: selectSpecs([webhooks]),
      engine,
      gapMap: gapMapFor(undefined),
      maxIterations: 3,
      out,
      testsFolder,
      ...more,
    })
  return { out, testsFolder, run, read: (path: string) => readFileSync(join(folder, path), 'utf8') }
}

test('reports all six gap types with live source, and stops when nothing changes', async () => {
  const { run, read, out } = project()
  const { stopped, iterations } = await run(weak)
  expect([stopped, iterations.length]).toEqual(['unchanged', 2])
  const report = gapReportSchema.parse(JSON.parse(read('out/iter_001/gap_report.json')))
  expect(new Set(report.gaps.map(({ type }) => type))).toEqual(new Set(gapTypes))
  // 6 of 8 complete, grade F, 6 of 8 items sound.
  expect(readHistory(out)[0]).toMatchObject({
    iteration_id: 'iter_001',
    corpus_score: 0.525,
    mean_complete_pct: 0.75,
    specs_met: 0,
    converged: false,
  })
  expect(read('out/iter_001/improvement_prompts.md')).toContain('export function toImperative(')
})

test('a met target becomes a guard, and a failing guard stays one', async () => {
  const { run, out } = project()
  expect((await run(weak)).iterations[0].tests).toMatchObject({ guards: 6, openTargets: 4, regressions: 0 })
  const fixed = await run(builtInEngine, { baseline: readBaseline(out) })
  expect(fixed).toMatchObject({ stopped: 'converged', iterations: [{ tests: { guards: 10, openTargets: 0 } }] })
  expect(fixed.iterations[0].baseline).toMatchObject({
    baseline_iteration: 'iter_002',
    score: { before: 0.525, after: 1 },
    new_gaps: [],
  })
  expect(fixed.iterations[0].baseline?.closed_gaps).toHaveLength(7)
  expect((await run(weak)).iterations[0].tests).toMatchObject({ guards: 10, openTargets: 0, regressions: 4 })
  expect(curveOf(readHistory(out), 'builtin').map(({ corpus_score }) => corpus_score)).toEqual([
    0.525, 0.525, 1, 0.525, 0.525,
  ])
})

test("the page's learning curve leaves out earlier runs on other specs", async () => {
  const { run, read } = project()
  const other = join(scratchFolder({ 'other.md': 'Keys MUST expire.' }), 'other.md')
  await run(builtInEngine, { subjects: selectSpecs([other]) })
  await run(weak)
  const scores = [...read('out/iter_003/report.html').matchAll(/"series":"score","x":\d+,"y":([\d.]+)/g)]
  expect(scores.map(([, score]) => score)).toEqual(['0.525', '0.525'])
})

test('a file that demands nothing does not lower the figures of the others', async () => {
  const folder = scratchFolder({ 'keys.md': 'Keys MUST expire.', 'notes.md': 'We met on Monday.' })
  const { iterations } = await project().run(builtInEngine, { subjects: selectSpecs([folder]) })
  expect(iterations).toMatchObject([
    { entry: { corpus_score: 1, mean_complete_pct: 1, specs_total: 1, converged: true } },
  ])
})

test('only high-confidence items get a guard', async () => {
  const unsure = engineThat(({ items }) => ({
    items: items.map((item, at) => (at > 1 ? { ...item, confidence: 'low' } : item)),
  }))
  expect((await project().run(unsure)).iterations[0].tests).toMatchObject({ guards: 2, openTargets: 0 })
})

test('tests are the same after each run, and one whose spec is gone is stale', async () => {
  const { run, testsFolder } = project()
  const other = join(scratchFolder({ 'other.md': 'Keys MUST expire.' }), 'other.md')
  await run(weak, { subjects: selectSpecs([webhooks]) })
  await run(builtInEngine, { subjects: selectSpecs([other]) })
  const stale = async () =>
    staleFiles(planBacklog(await assessAll(selectSpecs([webhooks]), weak), undefined, testsFolder))
  expect(await stale()).toEqual([])
  rmSync(other)
  expect(await stale()).toEqual([join(testsFolder, 'ledger.json'), join(testsFolder, 'other.md.test.ts')])
})

test('a feature converges when the product has its criteria', async () => {
  const { run } = project()
  const feature = packagePath('fixtures/specs/key-rotation.feature.yaml')
  const product = join(scratchFolder({ 'product.md': readFileSync(webhooks, 'utf8') }), 'product.md')
  const last = async () =>
    (await run(builtInEngine, { subjects: [selectFeature(feature, [product, feature], [])] })).iterations.at(-1)
  const before = await last()
  expect(before?.report.criteria?.map(({ met }) => met)).toEqual([true, true, false])
  expect(before?.tests).toMatchObject({ guards: 2, openTargets: 1 })
  writeFileSync(product, '\nA customer MUST be able to rotate the secret without downtime.', { flag: 'a' })
  expect(await last()).toMatchObject({ entry: { converged: true }, tests: { guards: 3, openTargets: 0 } })
})

test('a damaged history is refused, not replaced', async () => {
  const out = scratchFolder({ 'history.json': '[{' })
  await expect(project().run(builtInEngine, { out })).rejects.toThrow(/history\.json.*invalid JSON/)
  expect(readFileSync(join(out, 'history.json'), 'utf8')).toBe('[{')
})

test('a file given for a folder is refused', async () => {
  await expect(project().run(builtInEngine, { out: webhooks })).rejects.toThrow('this is a file. Name a folder.')
  expect(() => readBaseline(webhooks)).toThrow('this is a file. Name a folder.')
})

test("a function named without its file lies in the command's script", async () => {
  const engine = engineThat(({ items }) => ({ items, gap_map: { default: 'extract' } }))
  const [assessment] = await assessAll(selectSpecs([webhooks]), engine)
  const culpritFor = (command: string) => gapMapFor(command).culpritOf('LOW_SIGNAL_ITEM', assessment)
  const script = 'fixtures/specs/engine/engine.mjs'
  expect(culpritFor(`node "${script}" --strict`)).toEqual({ file: script, function: 'extract' })
  expect(() => culpritFor('python3 -m engine')).toThrow('without its file')
})

test("each function in the built-in engine's map exists", async () => {
  const map = gapMapFor(undefined)
  for (const assessment of await assessAll([selectSpecs([])[0], selectSpecs([])[31]], builtInEngine)) {
    for (const type of gapTypes) {
      const culprit = map.culpritOf(type, assessment)!
      expect((await liveSource(map.root, culprit)).code).toMatch(
        new RegExp(`^(export )?function ${culprit.function}\\(`),
      )
    }
  }
})

test('text that tools act on is escaped, and reads back the same', () => {
  // In pieces, or the tools would act on this file.
  const text = ['// @vitest', '-environment jsdom "); import', '.meta.env vi', '.mock( \u2028 `${x}`'].join('')
  expect(literal(text)).not.toMatch(/@vitest|import\.meta|vi\.mock|\u2028/)
  expect(JSON.parse(literal(text))).toBe(text)
})
