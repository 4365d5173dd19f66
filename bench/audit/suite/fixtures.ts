import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runSettings, versioned, type Experiment, type Score, type Trial } from '../../experiment/index.js'
import { Fault } from '../../files/index.js'
import { git } from '../../workspace/index.js'
import { readInventory, type Inventory } from '../inventory/inventory.js'
import { mockScript } from '../mock.js'
import { PROMPTS_VERSION } from '../prompts.js'
import { outcomeOf } from '../result.js'
import { subjectOf, type Subject } from '../subject.js'
import { FIXTURE_PROJECT, loadCases, type FixtureCase } from './cases.js'
import { detailOf } from './detail.js'
import { folderFor, trialAudit, type Audited } from './trial.js'

type FixtureTask = FixtureCase & { subject: Subject }

/** Live, a fixture is judged on five runs. */
const LIVE_REPEATS = 5

export async function fixtureExperiment(): Promise<Experiment<FixtureTask, Audited, string>> {
  const inventory = await readInventory(FIXTURE_PROJECT)
  const audit = trialAudit()
  return {
    tasks: loadCases().map((fixture) => ({ ...fixture, subject: subjectFor(fixture, inventory) })),
    prepare: ({ subject, edited }, trial) => (edited ? withHistory(subject, edited, trial) : FIXTURE_PROJECT),
    arms: {
      audit: {
        version: String(PROMPTS_VERSION),
        run: versioned('audit fixture arm 1', ({ subject }, trial, root) => audit(subject, root, trial)),
      },
    },
    score: versioned('audit fixture score 1', scoreFixture),
    repeats: runSettings().mock ? 1 : LIVE_REPEATS,
    tokensPerTrial: 12_000,
    mock: (request, task) => mockScript(task.mock)(request),
    mockPasses: () => true,
  }
}

function subjectFor({ id, requirement }: FixtureCase, inventory: Inventory): Subject {
  const found = inventory.requirements.find((candidate) => candidate.id === requirement)
  if (!found) throw new Fault('task', `The fixture ${id} names ${requirement}, which its project does not define.`)
  return subjectOf(found, inventory)
}

/** A copy of the project in which the requirement was reworded after its code was committed. */
async function withHistory({ spec }: Subject, edit: { from: string; to: string }, trial: Trial): Promise<string> {
  const cwd = folderFor(trial)
  cpSync(FIXTURE_PROJECT, cwd, { recursive: true })
  const path = join(cwd, spec?.file ?? '')
  const current = readFileSync(path, 'utf8')
  writeFileSync(path, current.replace(edit.to, edit.from))
  const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }
  const commit = ['-c', 'user.name=intentbench', '-c', 'user.email=intentbench@localhost', 'commit', '-qm', 'Implement']
  for (const args of [['init', '-q'], ['add', '.'], commit]) await git(args, { cwd, env })
  writeFileSync(path, current)
  return cwd
}

function scoreFixture({ subject, audit }: Audited, { expect }: FixtureCase): Score {
  const misses = [
    outcomeOf(audit) !== expect.class && `expected ${expect.class}, got ${outcomeOf(audit)}`,
    expect.subcategory && audit.subcategory !== expect.subcategory && `expected the subcategory ${expect.subcategory}`,
    expect.regions && audit.regions.length !== expect.regions && `expected ${expect.regions} regions`,
    expect.note && !audit.notes.join().includes(expect.note) && `expected a note on "${expect.note}"`,
  ].filter((miss) => typeof miss === 'string')
  return {
    passed: misses.length === 0,
    reason: misses[0],
    metrics: { suspect: audit.blind && Number(audit.blind.suspect) },
    detail: detailOf(subject, expect.class, audit),
  }
}
