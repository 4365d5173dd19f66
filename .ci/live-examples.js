// Runs the examples of the docs that need a model, as written, against a loopback stub: each config file, each suite file and
// each `run` command of a `console` block. An example has run to its end when every planned trial was measured.
// Usage: node .ci/live-examples.js [PAGE…], after a build and with the agents that the pages name on PATH.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { execa } from 'execa'
import { createJiti } from 'jiti'
import { FILES } from './agents-cases.js'

const root = resolve(import.meta.dirname, '..')
const { startProvider } = await createJiti(root).import(join(root, 'bench/testing/stub-provider.ts'))

const RUNS = /^(?:(?:npx )?intentbench run|npm run bench)\b/
/** These need a queue's workers, or are not written out in full. */
const LEFT_OUT = /--queue|…/
/** These run on the reader's one task, which the project's config names, since each trial starts a program. */
const TAKES_TASKS = /--(?:arm|agent)\b/
const OWN_CONFIG = ['intentbench.config.js', "export default { tasks: 'benchmark' }\n"]
const IMPORTS = `import { experiment } from 'intentbench'\nimport { intentExperiment, type Agent } from 'intentbench/intent'\n`

const TASK = {
  id: 'sum',
  fixture: 'sum',
  tags: ['informative'],
  messy_request: 'The totals of sum.js are off.',
  oracle: { allow_any_change: true, checks: ["grep -q 'a + b' sum.js"] },
}

function blocksOf(page, language) {
  const fences = new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, 'gm')
  return [...readFileSync(join(root, page), 'utf8').matchAll(fences)].map(([, block]) => block)
}

function examplesOf(page) {
  const files = blocksOf(page, 'ts').flatMap((text) => {
    if (/import \{ defineConfig \} from 'intentbench'/.test(text))
      return [
        {
          command: `intentbench run${text.includes('tasks:') ? '' : ' --pilot'}`,
          file: ['intentbench.config.ts', text],
        },
      ]
    if (!/^experiment\(/m.test(text)) return []
    return [
      {
        command: 'intentbench run example.suite.ts',
        file: ['example.suite.ts', text.includes('import ') ? text : IMPORTS + text],
      },
    ]
  })
  const commands = blocksOf(page, 'console')
    .flatMap((block) => block.replaceAll('\\\n', '').split('\n'))
    .map((line) => line.replace(/^\$ /, ''))
    .filter((line) => RUNS.test(line) && !LEFT_OUT.test(line))
  return [...files, ...commands.map((command) => ({ command, ownTasks: TAKES_TASKS.test(command) }))]
}

/** The reader's own project, with every file that an example names. */
function makeProject(folder) {
  const tasks = { 'tasks/sum.yaml': JSON.stringify(TASK), 'fixtures/sum/sum.js': 'exports.sum = (a, b) => a - b\n' }
  const files = {
    ...Object.fromEntries(
      ['benchmark', 'app/benchmark'].flatMap((home) =>
        Object.entries(tasks).map(([path, text]) => [`${home}/${path}`, text]),
      ),
    ),
    'app/package.json': JSON.stringify({ type: 'module', scripts: { bench: 'intentbench run' } }),
    'app/AGENTS.md': 'Run the tests before you say that a change is done.\n',
    'app/skills/arithmetic/SKILL.md': FILES['skills/arithmetic/SKILL.md'],
    'app/server.cjs': FILES['mcp/server.cjs'],
    'app/.mcp.json': JSON.stringify({ mcpServers: { docs: { command: 'node', args: ['server.cjs', 'look_up'] } } }),
    'app/prompts.suite.ts': blocksOf('README.md', 'ts').find((text) => text.includes('experiment(')),
    'app/node_modules/.bin/my-agent': "#!/bin/sh\necho 'exports.sum = (a, b) => a + b' > sum.js\n",
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text, { mode: 0o755 })
  }
  symlinkSync(root, join(folder, 'app/node_modules/intentbench'))
  symlinkSync(join(root, 'bin/intentbench.js'), join(folder, 'app/node_modules/.bin/intentbench'))
  return join(folder, 'app')
}

/** The stub solves no task, so a gate may fail or not decide. */
async function runExample({ command, ownTasks, file = ownTasks && OWN_CONFIG }, cwd, env) {
  const out = join(cwd, /--out (\S+)/.exec(command)?.[1] ?? 'results')
  rmSync(out, { recursive: true, force: true })
  if (file) writeFileSync(join(cwd, file[0]), file[1])
  const { exitCode, all } = await execa('bash', ['-c', command], {
    cwd,
    env,
    extendEnv: false,
    reject: false,
    all: true,
    stdin: 'ignore',
  })
  if (file) rmSync(join(cwd, file[0]))
  if (![0, 1, 3].includes(exitCode)) throw new Error(all.slice(-2000))
  const { records } = JSON.parse(readFileSync(join(out, 'results.raw.json'), 'utf8'))
  const { partial } = JSON.parse(readFileSync(join(out, 'results.json'), 'utf8'))
  const errored = records.find(({ status }) => status === 'errored')
  if (partial || errored || records.length === 0) throw new Error(errored?.reason ?? all.slice(-2000))
  return `${records.length} trials, exit ${exitCode}`
}

const chosen = process.argv.slice(2)
const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : [])),
]
const provider = await startProvider()
for (const page of chosen.length > 0 ? chosen : pages) {
  const folder = mkdtempSync(join(tmpdir(), 'examples-'))
  const cwd = makeProject(folder)
  const PATH = `${cwd}/node_modules/.bin:${process.env.PATH}`
  const env = { PATH, HOME: folder, MY_API_KEY: 'dummy-key-0123456789', ...provider.env }
  for (const example of examplesOf(page)) {
    const name = `${page}: ${example.file?.[0] ?? example.command}`
    try {
      const started = Date.now()
      const summary = await runExample(example, cwd, env)
      console.log(`ok     ${name} (${summary}, ${Math.round((Date.now() - started) / 1000)} s)`)
    } catch (error) {
      console.log(`FAILED ${name}\n${error.message}`)
      process.exitCode = 1
    }
  }
  rmSync(folder, { recursive: true })
}
await provider.close()
