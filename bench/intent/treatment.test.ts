import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { planConflicts } from '../experiment/plan/plan-changes.js'
import { runCli } from '../testing/cli.js'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import { scratchFolder } from '../testing/scratch.js'
import { startProvider } from '../testing/stub-provider.js'
import { asControlFor, readyArm } from './arm.js'
import { flags } from './commands/run-flags.js'
import { intentNotes } from './report/notes.js'

const RULES = 'Never touch the lock file.'

/** A stand-in for codex. It sends its request and the file `loads` to the model, and fixes the sum once told how. */
async function standIn(loads, script?) {
  const provider = await startProvider(script)
  const folder = scratchFolder({
    'rules.md': RULES,
    codex: `#!/bin/sh
[ "$1" = --version ] && { echo codex-cli 1.2.3; exit; }
said=$(cat - ${loads} | tr '\\n' ' ')
curl -s "$OPENAI_BASE_URL/responses" -H "authorization: Bearer $OPENAI_API_KEY" -d "{\\"model\\":\\"m\\",\\"input\\":\\"$said $(echo $* | tr -d '"')\\"}" >/dev/null
case "$said" in *SECRET-ANSWER*) ${FIX};; esac\n`,
  })
  chmodSync(join(folder, 'codex'), 0o755)
  const variables = { ...provider.env, PATH: `${folder}:${process.env.PATH}`, HOME: folder }
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  onTestFinished(() => provider.close().then(() => void vi.unstubAllEnvs()))
  return { provider, instructions: join(folder, 'rules.md') }
}

const rigFor = (arms, files = {}, settings = {}) =>
  testRig({ tasks: sumBench({}, files), arms, judge: false, sandbox: 'off' }, { mock: false, ...settings })

test('instructions that the control gets too stop the run', async () => {
  const { instructions } = await standIn('AGENTS.md other.md')
  const arms = { plain: { agent: 'codex' }, guided: { agent: 'codex', instructions } }
  const rig = await rigFor(arms, { 'fixtures/sum/other.md': RULES, 'fixtures/sum/AGENTS.override.md': RULES })
  expect((await rig.run('sum', 'guided')).detail).toMatchObject({
    treatment: [{ what: 'instructions', state: 'arrived' }],
    agentVersion: '1.2.3',
    changed: [],
  })
  expect(await rig.run('sum', 'plain')).toMatchObject({
    status: 'errored',
    fault: 'treatment',
    reason: expect.stringContaining("Arm plain cannot be compared: its model got another arm's instructions too"),
  })
  await expect(rig.run('sum', 'guided', 1)).rejects.toThrow('The run halted')
})

test('with ask=user, a question is answered in the same conversation, and an offer after the work is not', async () => {
  const { provider } = await standIn('', (_, index) => ({ text: ['Add, or multiply?', 'Shall I add tests?'][index] }))
  const record = await (await rigFor({ X: { agent: 'codex', ask: 'user' } })).run('sum', 'X')
  expect(record).toMatchObject({
    status: 'passed',
    metrics: { questionAsked: 1, turns: 2 },
    detail: { question: 'Add, or multiply?', answer: 'SECRET-ANSWER: it should add.' },
  })
  expect(provider.requests.map(({ json }) => json.includes('resume --last'))).toEqual([false, true])
})

test("a command gets files= and env=, which are no change of the agent's, and an unseen wire is not checked", async () => {
  const files = scratchFolder({ 'hooks/a b.sh': 'true', 'README.md': 'Ours' })
  const command = `sh 'hooks/a b.sh' && [ "$MODE" = fast ] && [ -z "$(git status --porcelain)" ] && ${FIX}`
  const rig = await rigFor({ X: { command, files, env: 'MODE=fast', instructions: join(files, 'README.md') } })
  const record = await rig.run('sum', 'X')
  expect(record).toMatchObject({ status: 'passed', detail: { changed: ['src/sum.js'] } })
  expect(record.cautions).toEqual([expect.stringContaining('the arrival of instructions was not checked')])
})

test('a run says that env= was not checked, and which arms opened with the same request', async () => {
  const { provider } = await standIn('')
  const arms = ['plain:agent=codex', 'idle:agent=codex,env=A=1', 'other:agent=codex,args=-v'].flatMap((arm) => [
    '--arm',
    arm,
  ])
  const given = ['--suite', 'intent', '--tasks', sumBench(), '--repeats', '1', '--no-judge', ...arms]
  const { stdout } = await runCli(['run', ...given], {
    cwd: scratchFolder(),
    env: { ...provider.env, PATH: process.env.PATH },
  })
  expect(stdout).toContain('In 1 trial of arm idle, the arrival of env= was not checked')
  expect(stdout.match(/Arms \w+ and \w+ sent the same opening request/g)).toEqual([
    'Arms plain and idle sent the same opening request',
  ])
})

test('a setting that cannot reach an arm is shown as not applied, and an older plan that names it resumes', async () => {
  const rig = await rigFor({ X: { command: FIX } }, {}, { model: 'm', temperature: 0, options: { maxTurns: 3 } })
  const record = await rig.run('sum', 'X')
  expect(record.conditions.maxTurns).toBe('not applied')
  expect(intentNotes([record]).join()).toMatch(/Not applied to the agent of X.*: maxTurns, model, temperature/)
  const plan = rig.suite.plan()
  expect(planConflicts({ ...plan, conditions: { ...plan.conditions, maxTurns: 3 } }, plan)).toEqual([])
})

test.each([
  [{ agent: 'claude' }, ['model'], ['model']],
  [{ agent: 'claude', model: 'own' }, ['model'], []],
  [{ command: 'true', model: 'own' }, [], ['model']],
  [{}, ['model'], []],
])('for the arm %j, where the run sets %j, %j is not applied', async (arm, given, notApplied) => {
  expect((await readyArm('X', arm, { maxTurns: 1 }, given)).notApplied).toEqual(notApplied)
})

test.each([
  [{ agent: 'aider', hasSkills: true }, 'Arm X: aider takes no `skills`'],
  [{ command: 'true', effort: 'high' }, 'a command takes no `effort`'],
  [{ args: '-v' }, 'the built-in agent takes no `args`'],
  [{ agent: 'claude', effort: 'huge' }, 'claude has no effort huge'],
])('a key that an agent has no notion of is refused (%#)', async ({ hasSkills, ...arm }, message) => {
  await expect(rigFor({ X: { ...arm, skills: hasSkills && scratchFolder({ 'SKILL.md': '' }) } })).rejects.toThrow(
    message,
  )
})

test("only an arm that differs in nothing but its effort is a control's rival", async () => {
  const arms = [{}, { effort: 'high' }, { effort: 'low', model: 'other' }, { effort: 'max', args: '-v' }]
  const [plain, ...others] = await Promise.all(
    arms.map((arm) => readyArm('X', { agent: 'claude', model: 'm', ...arm }, {}, [])),
  )
  expect(asControlFor(others, plain).rivalEfforts).toEqual(['high'])
})

test('--arm takes several variables, and arguments with spaces', () => {
  const { parseArg } = flags.find(({ long }) => long === '--arm')
  expect(parseArg('x:env=A=1,B=2,args=-c a=b,env=C=3,ask=user')).toEqual([
    { name: 'x', env: 'A=1 B=2 C=3', args: '-c a=b', ask: 'user' },
  ])
})
