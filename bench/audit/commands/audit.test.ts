import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { runAudit } from '../../testing/audit-command.js'
import { CAP_PROJECT, CAP_REQUIREMENT } from '../../testing/audit-project.js'
import { runCli, sharedRun } from '../../testing/cli.js'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { startStub, type StubOptions } from '../../testing/stub-server.js'

const RECORD = 'docs/arrows/_experiments/bidirectional-differential/inbox/BOX-CAP-001.md'
const HOSTILE = '<script>x</script>\n## Injected [a](b)'

async function serve(reply: StubOptions['reply']) {
  const stub = await startStub({ reply })
  onTestFinished(() => stub.close())
  return stub
}

const drifting: StubOptions['reply'] = ({ messages }) => {
  const prompt = messages.at(-1)?.content ?? ''
  const runs = [...prompt.matchAll(/^Run (\d)/gm)].map(([, run]) => Number(run))
  if (messages.length === 1) return `\`\`\`\n${HOSTILE.replace('##', '')}`
  const difference = {
    summary: HOSTILE,
    kind: 'halo',
    severity: 'possible-bug',
    firstLine: 3,
    lastLine: 3,
    coveredBy: 'none',
    proposal: HOSTILE,
    runs,
  }
  return JSON.stringify({
    runs: runs.map(() => ({ summary: '', main: 'same' })),
    common: '',
    differences: [difference],
    pairs: [{ a: 1, b: 1 }],
  })
}

describe('a live audit', () => {
  const live = sharedRun(async () => {
    const { root, commit, git } = scratchRepository()
    const sha = commit('Start', {
      ...CAP_PROJECT,
      'CLAUDE.md': '## LID Experimental\nbidirectional-differential:\n  default-runs: 2\n',
    })
    const { env, requests } = await serve(drifting)
    const readRecord = () => readFileSync(join(root, RECORD), 'utf8')
    const first = await runAudit(root, ['BOX-CAP-001', 'AUTH-002', '--no-execute', '--json'], env)
    const bodies = requests.map(({ body }) => body)
    const [record, written] = [readRecord(), git('status', '--porcelain', '-uall').split('\n')]
    // Through the real command line, which must read the cache that this process wrote.
    const gated = await runCli(['audit', 'BOX-CAP-001', '--no-execute', '--fail-on', 'drift'], { cwd: root, env })
    const mocked = await runAudit(root, ['BOX-CAP-001', '--no-execute', '--fail-on', 'drift'], { MOCK_BACKEND: '1' })
    return { sha, first, bodies, record, written, gated, mocked, calls: requests.length, lastRecord: readRecord() }
  })

  async function blindBodies(direction: 'A' | 'B') {
    const blind = (await live()).bodies
      .filter(({ messages }) => messages.length === 1)
      .map((body) => JSON.stringify(body))
    return blind.filter((body) => body.includes(CAP_REQUIREMENT) === (direction === 'A'))
  }

  test('exits 0 on drift, and counts the classes', async () => {
    const { exitCode, stdout } = (await live()).first
    const counts = { 'BIDIRECTIONAL-DRIFT': 1, UNANNOTATABLE: 1 }
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([0, { mock: false, counts }])
  })

  test("sends A nothing of the code, as often as the project's settings say", async () => {
    const blind = expect.not.stringMatching(/quokka|slice|ENTRY_CAP|capUn|zebra|walrus|inbox|date each/i)
    expect(await blindBodies('A')).toEqual([blind, blind])
  })

  test('sends B the code, and nothing of the requirement', async () => {
    const bodies = await blindBodies('B')
    expect(bodies).toEqual(Array(2).fill(expect.stringMatching(/quokka\).slice\(0, 5\).*= 5 \+ 0/)))
    expect(bodies.join()).not.toMatch(
      /BOX-|@spec|backlog|grows|cap|unincorporated|entry|entries|walrus|inbox|password/i,
    )
  })

  test('adds one record for each requirement to what git sees, and nothing else', async () => {
    expect((await live()).written).toEqual([
      `?? ${RECORD}`,
      `?? ${RECORD.replace('inbox/BOX-CAP-001', 'login/AUTH-002')}`,
    ])
  })

  test('records the commit and the runs', async () => {
    const { record, sha } = await live()
    expect(record).toContain(`**Git SHA at audit**: ${sha}\n**Runs per direction**: 2\n`)
  })

  test("lays the record out as LID's is", async () => {
    expect((await live()).record.match(/(?<=^## ).*|(?<=^\d\. \*\*)[^*]+/gm)).toEqual([
      'EARS (verbatim)',
      'Code locations',
      'A-direction — EARS → code (2 runs)',
      'B-direction — code → EARS (2 runs)',
      'Execution',
      'Drift findings',
      'Recommended reconciliation',
      'Validate intent',
      'Check the design',
      'Update EARS',
      'Update tests',
      'Update code',
    ])
  })

  test('records a finding with its place and its support', async () => {
    expect((await live()).record).toContain(
      'surfaced by both; severity: possible-bug; `src/inbox.js:4`; 2 of 2 A runs, 2 of 2 B runs; no sibling covers it',
    )
  })

  test("keeps a model's markup as text", async () => {
    expect((await live()).record.replace(/^````[^]*?^````$/gm, '')).not.toContain('<script>')
  })

  test('exits 1 under --fail-on, from the cache', async () => {
    const { gated, calls, bodies } = await live()
    expect([gated.exitCode, calls]).toEqual([1, bodies.length])
  })

  test('cannot pass --fail-on when only MOCK_BACKEND asked for the mock', async () => {
    const { exitCode, stdout } = (await live()).mocked
    expect([exitCode, stdout.slice(0, 4)]).toEqual([3, 'MOCK'])
  })

  test('keeps its record when a mock runs', async () => {
    expect((await live()).lastRecord).toContain('**Classification**: BIDIRECTIONAL-DRIFT')
  })
})

test('a provider failure exits 3, with no class and no record', async () => {
  const { env } = await serve(() => ({ status: 400, body: '{"error":{"message":"Down for repairs."}}' }))
  const { exitCode, stdout } = await runAudit(scratchFolder(CAP_PROJECT), ['BOX-CAP-001', '--json'], env)
  expect(exitCode).toBe(3)
  expect(JSON.parse(stdout).audits).toMatchObject([
    { outcome: 'error', classification: null, record: null, reason: expect.stringContaining('Down for repairs') },
  ])
})

test('one pair needs no overlay, and runs through a one-shot command', async () => {
  const cwd = scratchFolder({ 'a.py': 'x = 1\n' })
  const reply = JSON.stringify({ runs: [{ summary: '', main: 'same' }], common: '', differences: [] })
  const args = ['--requirement', 'It shall be one.', '--code', 'a.py', '--runs', '1', '--command', `echo '${reply}'`]
  const { exitCode, stdout } = await runAudit(cwd, args)
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(/BD-COHERENT → acknowledged-coherent\n +not executed: /),
  ])
})

test('--list prints the inventory as one JSON value', async () => {
  const { stdout } = await runAudit(scratchFolder(CAP_PROJECT), ['--list', '--json'])
  const { requirements, orphans } = JSON.parse(stdout)
  expect([requirements.length, orphans]).toEqual([4, []])
  const sites = [
    { file: 'src/inbox.js', startLine: 2, endLine: 5, test: false },
    { test: true },
    { file: 'src/limit.js' },
  ]
  expect(requirements[0]).toMatchObject({
    id: 'BOX-CAP-001',
    segment: 'inbox',
    status: 'done',
    text: CAP_REQUIREMENT,
    sites,
  })
})

function changedProject(more: Record<string, string> = {}) {
  const { root, commit } = scratchRepository()
  commit('Start', { ...CAP_PROJECT, ...more })
  writeFiles(root, { 'src/limit.js': '// @spec BOX-CAP-001\nexport const ENTRY_CAP = 6\n' })
  return root
}

test('without a terminal, --changed only lists', async () => {
  expect(await runAudit(changedProject(), ['--changed', 'HEAD'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/touches 1 requirement:\n.*BOX-CAP-001/),
  })
})

test('with ambient mode off, --changed offers nothing, and --fail-on cannot decide', async () => {
  const root = changedProject({ 'CLAUDE.md': '## LID Experimental\nbidirectional-differential:\n  ambient: false\n' })
  expect(await runAudit(root, ['--changed', 'HEAD', '--fail-on', 'drift'])).toMatchObject({
    exitCode: 3,
    stdout: expect.not.stringContaining('BOX'),
  })
})

test.each([
  [['--list'], {}, /arrow-maintenance/],
  [[], CAP_PROJECT, /no terminal/],
  [['BOX-CAP-001'], CAP_PROJECT, /--mock/],
])('%j is bad input, with the cure', async (args, files, message) => {
  await expect(runAudit(scratchFolder(files), args)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  })
})
