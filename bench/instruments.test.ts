import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { buildReport, writeReport } from '../reporters/reports.js'
import { pairRuns } from './experiment/analysis/two-runs.js'
import { settingsSchema } from './experiment/define/settings.js'
import { defineSuite } from './experiment/define/suite.js'
import { continuePlans } from './experiment/plan/resume.js'
import { packagePath } from './files/package.js'
import { instrumentOf, instruments } from './instruments.js'
import { intentExperiment } from './intent/experiment.js'
import { gapTypes } from './specs/learn/formats.js'
import { armOf } from './testing/records.js'
import { scratchFolder } from './testing/scratch.js'

const SPECS_SECTION = 'Learning and open gaps'
const settings = settingsSchema.parse({ mock: true })
const design = { tasks: [{ id: 't0' }], arms: { A: () => 1 }, score: () => ({ passed: true }) }

const planOf = (more = {}) => defineSuite('suite', { ...design, ...more }, settings).plan()
const withoutStamp = ({ instrument: _instrument, ...plan }) => plan
const runOf = (plan, detail) => ({ plans: [plan], records: armOf('A', ['P'], { detail }) })
const nameOf = async (suite) => (await instrumentOf(suite))?.name

async function pageOf(run) {
  const folder = scratchFolder()
  await writeReport(folder, await buildReport(run), () => undefined)
  return readFileSync(join(folder, 'report.html'), 'utf8')
}

const DETAILS = {
  edits: {
    schemaVersion: 1,
    model: 'm',
    format: 'udiff',
    exampleVersion: '1',
    pool: 'p',
    replies: [],
    reminders: 0,
    errorClass: null,
  },
  audit: {
    requirement: { id: 'R-1', text: 'It adds.' },
    expected: 'control',
    actual: null,
    subcategory: null,
    action: null,
    suspect: false,
    code: [],
    findings: [],
    execution: { status: 'not-executed', reason: 'no runner' },
  },
  specs: {
    tier: 1,
    result: {
      spec: 's',
      reference: 'planted',
      requirements: 1,
      items: 1,
      coverage: 1,
      complete_pct: 1,
      quality_ratio: 1,
      grade: 'A',
      score: 1,
      sufficient: true,
    },
    counts: Object.fromEntries(gapTypes.map((type) => [type, 0])),
    gaps: [],
    history: [],
  },
  simplify: { decision: 'accepted', reasons: [], deltas: {} },
}

test("a user's `tier` adds no specs section to the report; only the stamp does", async () => {
  expect(await pageOf(runOf(planOf(), { tier: 'gold' }))).not.toContain(SPECS_SECTION)
  expect(await pageOf(runOf(withoutStamp(planOf()), { tier: 'gold' }))).not.toContain(SPECS_SECTION)
  expect(await pageOf(runOf(planOf({ instrument: 'specs' }), DETAILS.specs))).toContain(SPECS_SECTION)
})

test.each(Object.entries(DETAILS))('a whole %s detail counts only under a plan with no stamp', async (name, detail) => {
  expect(await nameOf(runOf(withoutStamp(planOf()), detail))).toBe(name)
  expect(await nameOf(runOf(planOf(), detail))).toBeUndefined()
})

test.each(['request', 'exampleVersion', 'requirement', 'tier', 'deltas'])(
  "an older suite of a user's with the detail key %s belongs to no instrument",
  async (key) => expect(await nameOf(runOf(withoutStamp(planOf()), { [key]: 'gold' }))).toBeUndefined(),
)

test("intentExperiment is known under a user's own suite name, with and without its stamp", async () => {
  const made = await intentExperiment({ arms: { A: {} }, pilot: true }, settings)
  const plan = defineSuite('mine', made, settings).plan()
  expect(plan.instrument).toBe('intent')
  expect(await nameOf(runOf(withoutStamp(plan), { request: 'fix it' }))).toBe('intent')
})

test('a comparison keeps the instrument of its runs, old or new', async () => {
  const stamped = runOf(planOf({ instrument: 'specs' }), undefined)
  const [plain, older] = [runOf(planOf(), DETAILS.edits), runOf(withoutStamp(planOf()), DETAILS.edits)]
  expect(await nameOf(pairRuns(runOf(withoutStamp(planOf()), undefined), stamped, {}))).toBe('specs')
  expect(await nameOf(pairRuns(older, older, {}))).toBe('edits')
  expect(await nameOf(pairRuns(plain, plain, {}))).toBeUndefined()
})

test('a run that was started without a stamp resumes, and gains it', () => {
  const plan = planOf({ instrument: 'intent' })
  expect(continuePlans(runOf(withoutStamp(plan), undefined), [plan], 'results')).toEqual([plan])
})

test.each(instruments)('$name declares a suite file and flags that exist', async ({ suite }) => {
  expect(existsSync(packagePath('suites', suite.file.replace(/js$/, 'ts')))).toBe(true)
  const keys = ((await suite.flags?.())?.flags ?? []).map((flag) => flag.attributeName())
  expect(keys).toEqual(expect.arrayContaining(Object.keys(suite.ownFlags ?? {})))
})

test.each(instruments)("$name's entry imports only types, since every command loads it", ({ name }) => {
  expect(readFileSync(packagePath('bench', name, 'instrument.ts'), 'utf8')).not.toMatch(/^import (?!type )/m)
})
