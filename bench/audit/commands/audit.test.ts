import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { CAP_PROJECT, CAP_REQUIREMENT } from '../../testing/audit-project.js'
import { runCli } from '../../testing/cli.js'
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

test('a live audit is blind on the wire, writes one record, and gates on request', async () => {
  const { root, commit, git } = scratchRepository()
  const sha = commit('Start', {
    ...CAP_PROJECT,
    'CLAUDE.md': '## LID Experimental\nbidirectional-differential:\n  default-runs: 2\n',
  })
  const { env, requests } = await serve(drifting)
  const first = await runCli(['audit', 'BOX-CAP-001', 'AUTH-002', '--no-execute', '--json'], { cwd: root, env })
  expect(first.exitCode).toBe(0)
  expect(JSON.parse(first.stdout)).toMatchObject({
    mock: false,
    counts: { 'BIDIRECTIONAL-DRIFT': 1, UNANNOTATABLE: 1 },
  })

  const blind = requests.filter(({ body }) => body.messages.length === 1).map(({ body }) => JSON.stringify(body))
  const [a, b] = [true, false].map((isA) => blind.filter((body) => body.includes(CAP_REQUIREMENT) === isA))
  expect([a?.length, b?.length]).toEqual([2, 2])
  for (const body of a) expect(body).not.toMatch(/quokka|slice|ENTRY_CAP|capUn|zebra|walrus|inbox|date each/i)
  for (const body of b) {
    expect(body).not.toMatch(/BOX-|@spec|backlog|grows|cap|unincorporated|entry|entries|walrus|inbox|password/i)
    expect(body).toMatch(/quokka\).slice\(0, 5\).*= 5 \+ 0/)
  }

  expect(git('status', '--porcelain', '-uall').split('\n')).toEqual([
    `?? ${RECORD}`,
    `?? ${RECORD.replace('inbox/BOX-CAP-001', 'login/AUTH-002')}`,
  ])
  const record = readFileSync(join(root, RECORD), 'utf8')
  expect(record).toContain(`**Git SHA at audit**: ${sha}\n**Runs per direction**: 2\n`)
  expect(record.match(/^## .*/gm)).toEqual(
    [
      'EARS (verbatim)',
      'Code locations',
      'A-direction — EARS → code (2 runs)',
      'B-direction — code → EARS (2 runs)',
      'Execution',
      'Drift findings',
      'Recommended reconciliation',
    ].map((title) => `## ${title}`),
  )
  expect(record).toContain(
    'surfaced by both; severity: possible-bug; `src/inbox.js:4`; 2 of 2 A runs, 2 of 2 B runs; no sibling covers it',
  )
  expect(record.match(/(?<=^\d\. \*\*)[^*]+/gm)).toEqual([
    'Validate intent',
    'Check the design',
    'Update EARS',
    'Update tests',
    'Update code',
  ])
  expect(record.replace(/^````[^]*?^````$/gm, '')).not.toContain('<script>')

  const sent = requests.length
  const gated = await runCli(['audit', 'BOX-CAP-001', '--no-execute', '--fail-on', 'drift'], { cwd: root, env })
  expect([gated.exitCode, requests.length]).toEqual([1, sent])

  const mocked = await runCli(['audit', 'BOX-CAP-001', '--fail-on', 'drift'], { cwd: root, env: { MOCK_BACKEND: '1' } })
  expect([mocked.exitCode, mocked.stdout.slice(0, 4)]).toEqual([3, 'MOCK'])
  expect(readFileSync(join(root, RECORD), 'utf8')).toContain('**Classification**: BIDIRECTIONAL-DRIFT')
})

test('a provider failure exits 3, with no class and no record', async () => {
  const { env } = await serve(() => ({ status: 400, body: '{"error":{"message":"Down for repairs."}}' }))
  const { exitCode, stdout } = await runCli(['audit', 'BOX-CAP-001', '--json'], {
    cwd: scratchFolder(CAP_PROJECT),
    env,
  })
  expect(exitCode).toBe(3)
  expect(JSON.parse(stdout).audits).toMatchObject([
    { outcome: 'error', classification: null, record: null, reason: expect.stringContaining('Down for repairs') },
  ])
})

test('one pair needs no overlay, and runs through a one-shot command', async () => {
  const cwd = scratchFolder({ 'a.py': 'x = 1\n' })
  const reply = JSON.stringify({ runs: [{ summary: '', main: 'same' }], common: '', differences: [] })
  const args = [
    'audit',
    '--requirement',
    'It shall be one.',
    '--code',
    'a.py',
    '--runs',
    '1',
    '--command',
    `echo '${reply}'`,
  ]
  const { exitCode, stdout } = await runCli(args, { cwd })
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(/BD-COHERENT → acknowledged-coherent\n +not executed: /),
  ])
})

test('--list prints the inventory as one JSON value', async () => {
  const { stdout } = await runCli(['audit', '--project', scratchFolder(CAP_PROJECT), '--list', '--json'])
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

test('without a terminal, --changed lists and calls nothing, unless ambient mode is off', async () => {
  const { root: cwd, commit } = scratchRepository()
  commit('Start', CAP_PROJECT)
  writeFiles(cwd, { 'src/limit.js': '// @spec BOX-CAP-001\nexport const ENTRY_CAP = 6\n' })
  expect(await runCli(['audit', '--changed', 'HEAD'], { cwd })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/touches 1 requirement:\n.*BOX-CAP-001/),
  })
  writeFiles(cwd, { 'CLAUDE.md': '## LID Experimental\nbidirectional-differential:\n  ambient: false\n' })
  const off = await runCli(['audit', '--changed', 'HEAD', '--fail-on', 'drift'], { cwd })
  expect(off).toMatchObject({ exitCode: 3, stdout: expect.not.stringContaining('BOX') })
})

test.each([
  [['--list'], {}, /arrow-maintenance/],
  [[], CAP_PROJECT, /no terminal/],
  [['BOX-CAP-001'], CAP_PROJECT, /--mock/],
])('%j exits 2 and says what to do', async (args, files, message) => {
  expect(await runCli(['audit', ...args], { cwd: scratchFolder(files) })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  })
})
