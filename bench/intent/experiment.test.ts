import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Command } from '@commander-js/extra-typings'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { flags } from './commands/run-flags.js'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import { scratchFolder } from '../testing/scratch.js'
import { intentLayer, mapAndAnswer } from './index.js'
import { intentDetailSchema } from './measure/detail.js'

const suiteArms = { arms: { A: {}, B: { layer: intentLayer }, C: { layer: mapAndAnswer } }, defaultArms: ['A', 'B'] }

function parseFlags(args) {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => {} })
  for (const flag of flags) command.addOption(flag)
  return command.parse(args, { from: 'user' }).opts()
}

async function planFor(args, settings = {}) {
  const rig = await testRig(
    { ...suiteArms, tasks: sumBench() },
    { mock: false, options: parseFlags(args), ...settings },
  )
  return rig.suite.plan()
}

describe('flags', () => {
  test('--agent and --arm are the arms, in the order typed', async () => {
    const plan = await planFor([
      '--arm',
      'plain',
      '--agent',
      '2=x --mode=a,b',
      '--arm',
      '1:model=llama3:8b,layer=intent',
    ])
    expect(plan.arms.map(({ name }) => name)).toEqual(['plain', '2', '1'])
    expect(plan.arms[2].model).toBe('llama3:8b')
  })

  test('a command in --arm takes the rest of the value', () => {
    expect(parseFlags(['--arm', 'x:prompt=a,b.md,command=go --set a=1,b=2']).arm).toEqual([
      { name: 'x', prompt: 'a,b.md', command: 'go --set a=1,b=2' },
    ])
  })

  test.each([
    [['--agent', 'nameless'], 'Give a name and a command'],
    [['--arm', 'x:modle=m'], 'Cannot read "modle=m"'],
    [['--arm', 'x:layer=magic'], 'layer'],
    [['--arm', 'x:agent=magic'], 'no agent named "magic"'],
    [['--arm', 'x:prompt=gone.md'], 'gone.md: cannot read this prompt file'],
    [['--arm', 'x', '--agent', 'x=true'], 'Two arms are named x'],
    [['--agent-mount', 'gone'], 'does not exist'],
    [['--agent-env', 'KEY=value'], 'with no value'],
  ])('%j is refused', async (args, message) => {
    await expect(planFor(args)).rejects.toThrow(message)
  })

  test.each([
    [[], true, /^run-model/],
    [['--no-judge'], true, /^none/],
    [['--agent', 'x=true'], false, /^none/],
    [['--arm', 'x:agent=reference,layer=map'], false, /^none/],
    [['--agent', 'x=true', '--judge-model', 'wise'], true, /^wise/],
    [['--arm', 'x:layer=intent,model=own,command=true'], true, /^run-model/],
  ])('%j needs a model: %s, with judge %s', async (args, needsModel, judge) => {
    const plan = await planFor(args, { model: 'run-model' })
    expect(plan.tokensPerTrial > 0).toBe(needsModel)
    expect(plan.conditions.judge).toMatch(judge)
  })

  test('what a command spends is unknown, not zero', async () => {
    const { arms } = await planFor(['--agent', 'x=true', '--arm', 'y:agent=nothing'])
    expect(arms.map(({ external }) => external)).toEqual([true, undefined])
  })

  test("a command's record does not name the run's model, which it never got", async () => {
    const rig = await testRig({ tasks: sumBench(), arms: { x: { command: 'true' } }, sandbox: 'off' }, { mock: false })
    const record = await rig.run(rig.suite.plan().tasks[0].id, 'x')
    expect([record.status, record.model]).toEqual(['failed', undefined])
  })

  test("an arm's fingerprint follows its prompt file's content, not its place", async () => {
    const armWith = async (text) =>
      (await planFor(['--arm', `x:prompt=${join(scratchFolder({ p: text }), 'p')}`])).arms[0]
    expect(await armWith('one')).toEqual(await armWith('one'))
    expect(await armWith('one')).not.toEqual(await armWith('two'))
  })

  test.each([
    ['agent.js', true],
    ['prompts.js', true],
    ['package.json', false],
  ])("whether an edit to %s changes the fingerprint of a command's arm is %s", async (file, changes) => {
    const folder = scratchFolder({ 'agent.js': "require('./prompts')", 'prompts.js': '', 'package.json': '{}' })
    const arm = async () => JSON.stringify((await planFor(['--agent', `x=node ${folder}/agent.js`])).arms)
    const before = await arm()
    writeFileSync(join(folder, file), '{ }')
    expect((await arm()) !== before).toBe(changes)
  })
})

describe('the mock', () => {
  test('scripts misses in both arms', async () => {
    const rig = await testRig(suiteArms)
    const passes = (arm) => rig.suite.plan().tasks.map(({ id }) => rig.suite.mockPasses({ task: id, arm, repeat: 0 }))
    for (const arm of ['A', 'B']) expect(new Set(passes(arm))).toEqual(new Set([true, false]))
  })

  test('scripts an unnecessary question and a missed one', async () => {
    const rig = await testRig(suiteArms)
    const unnecessary = await rig.run('t06-something-broke', 'B')
    expect(unnecessary.metrics).toMatchObject({ unnecessaryQuestion: 1, intentAccuracy: 1 })
    expect(intentDetailSchema.parse(unnecessary.detail)).toEqual(unnecessary.detail)
    expect((await rig.run('t02-fix-it', 'B')).metrics).toMatchObject({ missedQuestion: 1, checksPass: 0 })
  })

  test("applies the reference of a user's task, even one that shares an id with ours", async () => {
    const statusOf = async (oracle) => {
      const rig = await testRig({ ...suiteArms, tasks: sumBench({ id: 't01-feel-faster', oracle }) })
      expect(rig.suite.mockPasses({ task: 't01-feel-faster', arm: 'A', repeat: 0 })).toBeUndefined()
      return (await rig.run('t01-feel-faster', 'A')).status
    }
    expect([await statusOf({}), await statusOf({ reference: undefined })]).toEqual(['passed', 'failed'])
  })
})

test('the control arms are the ceiling and the floor', async () => {
  const rig = await testRig({ tasks: sumBench(), arms: { idle: { agent: 'nothing' }, best: { agent: 'reference' } } })
  expect([(await rig.run('sum', 'idle')).status, (await rig.run('sum', 'best')).status]).toEqual(['failed', 'passed'])
})

test("a user's own agent is an arm, metered when it calls the model", async () => {
  const agent = async ({ chat, directive, run }) => {
    await chat({ messages: [{ role: 'user', content: directive }] })
    await run(FIX)
  }

  const rig = await testRig({ tasks: sumBench(), arms: { own: { agent } }, judge: false })
  expect(await rig.run('sum', 'own')).toMatchObject({
    status: 'passed',
    metrics: { turns: 1, agentTokens: expect.any(Number) },
  })
})

test("a user's own agent that throws has failed, and what it left is measured", async () => {
  const agent = ({ folder }) => {
    writeFileSync(join(folder, 'half.txt'), 'done\n')
    throw new Error('gave up')
  }
  const rig = await testRig({ tasks: sumBench(), arms: { own: { agent } }, judge: false })
  expect(await rig.run('sum', 'own')).toMatchObject({
    status: 'failed',
    reason: 'gave up',
    metrics: { turns: null, unintendedChanges: 1 },
  })
})

test.each(['auto', 'off'])(
  'dependencies are installed once, and no trial alters them (sandbox %s)',
  async (sandbox) => {
    const project = scratchFolder()
    const cwd = vi.spyOn(process, 'cwd').mockReturnValue(project)
    onTestFinished(() => cwd.mockRestore())
    const tasks = sumBench({
      install: 'mkdir node_modules && echo sound $(od -An -N8 -tx8 /dev/urandom) > node_modules/dep',
      oracle: { checks: ['grep -q sound node_modules/dep'] },
    })
    const arms = {
      vandal: { command: 'echo broken > node_modules/dep; true' },
      next: { command: 'cp node_modules/dep src' },
    }
    const rig = await testRig({ tasks, arms, sandbox })
    const first = rig.attachment(await rig.run('sum', 'next'), 'diff.patch')
    expect(first).toMatch(/\+sound \w{16}/)
    expect((await rig.run('sum', 'vandal')).metrics.checksPass).toBe(1)
    expect(rig.attachment(await rig.run('sum', 'next', 1), 'diff.patch')).toBe(first)
  },
)

test("a task can ask for the change in the code's structure", async () => {
  const tasks = sumBench({ oracle: { simplify: true } })
  const rig = await testRig({ tasks, arms: { longer: { command: `${FIX}; echo 'exports.zero = 0' >> src/sum.js` } } })
  expect(rig.suite.plan().metrics).toHaveProperty('physicalLinesDelta')
  expect(await rig.run('sum', 'longer')).toMatchObject({ status: 'passed', metrics: { physicalLinesDelta: 1 } })
})
