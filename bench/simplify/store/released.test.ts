import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packagePath } from '../../files/index.js'
import { runCli } from '../../testing/cli.js'
import { scratchFolder } from '../../testing/scratch.js'
import { hashOf, readPlan } from '../plan/plan.js'
import { renderEvaluation } from '../report/evaluation.js'
import { verifyFolder } from './verify.js'

/** What release 0.1.0 stored for one evaluation and one experiment, as text by path. */
const stored = JSON.parse(readFileSync(packagePath('fixtures', 'recording', '0.1.0', 'simplify.json'), 'utf8'))

test('a plan from 0.1.0 keeps its hash and its rules', () => {
  const plan = readPlan(join(scratchFolder(stored), 'run/plan.json'))
  expect(plan).toEqual(JSON.parse(stored['run/plan.json']))
  expect([hashOf(plan), plan.profile.rules.api]).toEqual([plan.plan_hash, 'report'])
})

test('results from 0.1.0 verify, open whole and can be shown', () => {
  const folder = scratchFolder(stored)
  const opened: any = verifyFolder(join(folder, 'run'))
  expect(opened).toMatchObject({ state: 'evaluation', report: JSON.parse(stored['run/report.json']) })
  expect(renderEvaluation(opened.report)).toContain('| Physical lines | 3 | 2 |')
  expect(verifyFolder(join(folder, 'summary'))).toEqual({ state: 'experiment' })
})

test('trials from 0.1.0 give the figures that they gave then', async () => {
  const args = ['simplify', 'summarize', 'experiment.yaml', 'trials.jsonl', '--json']
  const { stdout } = await runCli(args, { cwd: scratchFolder(stored) })
  expect(JSON.parse(stdout).arms).toEqual(JSON.parse(stored['summary/report.json']).arms)
})
