// Has real agent programs solve a task through the gateway, against a loopback stub, and compares the bills.
// Usage: node .ci/agents.js [PROGRAM…], after a build and with the programs on PATH. .ci/agents installs them.
import { deepEqual } from 'node:assert/strict'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { execa } from 'execa'
import { createJiti } from 'jiti'

const root = resolve(import.meta.dirname, '..')
const { startProvider, STUB_KEY } = await createJiti(root).import(join(root, 'bench/testing/stub-provider.ts'))

const BROKEN = 'exports.sum = (a, b) => a - b'
const FIXED = 'exports.sum = (a, b) => a + b'
const FIX = `echo '${FIXED}' > sum.js; env > seen.txt`
const EDIT = `sum.js\n\`\`\`js\n<<<<<<< SEARCH\n${BROKEN}\n=======\n${FIXED}\n>>>>>>> REPLACE\n\`\`\`\n`

/** Each program's shell tool, with its arguments. */
const SHELLS = {
  exec_command: { cmd: FIX },
  shell_command: { command: FIX },
  Bash: { command: FIX },
  bash: { command: FIX, description: 'Fix the sum' },
  run_shell_command: { command: FIX },
}

const CASES = [
  { agent: 'codex', model: 'gpt-5', protocol: 'responses' },
  { agent: 'claude', model: 'claude-sonnet-4-5', protocol: 'anthropic-messages' },
  { agent: 'gemini', model: 'gemini-2.5-pro', protocol: 'gemini' },
  { agent: 'opencode', model: 'gpt-4o', protocol: 'chat-completions' },
  { agent: 'aider', model: 'gpt-4o', protocol: 'chat-completions' },
  { agent: 'opencode', model: 'anthropic/claude-sonnet-4-5', protocol: 'anthropic-messages' },
  { agent: 'aider', model: 'gemini/gemini-2.5-pro', protocol: 'gemini' },
]

const TASK = {
  id: 'sum',
  fixture: 'sum',
  messy_request: 'The totals of sum.js are off.',
  oracle: { allow_any_change: true, checks: ["grep -q 'a + b' sum.js"] },
}

/** Runs the fix once, in the program's own shell tool. aider has none, and takes an edit. */
function model({ tools, messages }) {
  const shell = tools.find(({ name }) => name in SHELLS)
  if (!shell) return { text: messages.some(({ text }) => text.includes('SEARCH/REPLACE')) ? EDIT : 'Fix the sum' }
  if (messages.some(({ role }) => role === 'tool')) return { text: 'Fixed.' }
  return { toolCalls: [{ name: shell.name, arguments: SHELLS[shell.name] }] }
}

/** Runs the arms as a user would, and returns the records. */
async function run(folder, provider, arms) {
  const files = {
    'bench/tasks/sum.yaml': JSON.stringify(TASK),
    'bench/fixtures/sum/sum.js': `${BROKEN}\n`,
    'home/.keep': '',
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
  const flags = ['--suite', 'intent', '--tasks', 'bench', '--out', 'out', '--budget-usd', '1', '--timeout', '240']
  const { all } = await execa(
    process.execPath,
    [join(root, 'bin/intentbench.js'), 'run', ...flags, ...arms.flatMap((arm) => ['--arm', arm])],
    {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: join(folder, 'home'), ...provider.env },
      extendEnv: false,
      reject: false,
      all: true,
    },
  )
  try {
    return JSON.parse(readFileSync(join(folder, 'out/results.raw.json'), 'utf8')).records
  } catch {
    throw new Error(all)
  }
}

async function check({ agent, model: name, protocol }, folder, provider) {
  const [record] = await run(folder, provider, [`X:agent=${agent},model=${name}`])
  const attached = (file) =>
    readFileSync(
      join(
        folder,
        'out',
        record.attachments.find((path) => path.endsWith(file)),
      ),
      'utf8',
    )
  const { steps } = JSON.parse(attached('trajectory.json'))
  deepEqual(
    {
      status: record.reason ?? record.status,
      tokens: record.metrics.tokens,
      calls: record.metrics.turns,
      isPriced: record.metrics.costUsd > 0,
      protocols: [...new Set(provider.requests.map((request) => request.protocol))],
      providerGotKey: provider.requests.every(({ headers, path }) =>
        JSON.stringify([headers, path]).includes(STUB_KEY),
      ),
      agentHeldKey: /(?:KEY|TOKEN)=(?:\[redacted|sk-stub)/.test(attached('diff.patch')),
      unanswered: steps.filter((step) => step.tool_calls && !step.observation).length,
    },
    {
      status: 'passed',
      ...provider.billed,
      isPriced: true,
      protocols: [protocol],
      providerGotKey: true,
      agentHeldKey: false,
      unanswered: 0,
    },
  )
  return `${record.metrics.turns} calls, ${record.metrics.tokens} tokens, isolation ${record.isolation}`
}

const wanted = process.argv.slice(2)
for (const each of CASES.filter(({ agent }) => wanted.length === 0 || wanted.includes(agent))) {
  const folder = mkdtempSync(join(tmpdir(), 'agents-'))
  const provider = await startProvider(model)
  try {
    console.log(`ok     ${each.agent} on ${each.protocol}: ${await check(each, folder, provider)}`)
    rmSync(folder, { recursive: true })
  } catch (error) {
    console.log(`FAILED ${each.agent} on ${each.protocol} (see ${folder}): ${error.message}`)
    process.exitCode = 1
  } finally {
    await provider.close()
  }
}
