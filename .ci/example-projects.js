// The reader's own projects, in which .ci/live-examples.js runs a page's examples, and the model that answers them.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { createJiti } from 'jiti'
import { FILES } from './agents-cases.js'

const root = resolve(import.meta.dirname, '..')
const { UNTAGGED_PROJECT } = await createJiti(root).import(join(root, 'bench/testing/untagged-project.ts'))
const fixture = (path) => readFileSync(join(root, 'fixtures', path), 'utf8')

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text, { mode: 0o755 })
  }
}

function git(cwd, ...args) {
  return execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd })
    .toString()
    .trim()
}

function commit(folder, message, files) {
  writeFiles(folder, files)
  git(folder, '-c', 'init.defaultBranch=main', 'init', '-q')
  git(folder, 'add', ...Object.keys(files))
  git(folder, 'commit', '-qm', message)
  return git(folder, 'rev-parse', 'HEAD')
}

/** A copy of a package and of all that it needs, since no link leads out of a trial's sandbox. */
function install(app, name) {
  const [from, to] = [root, app].map((folder) => join(folder, 'node_modules', name))
  if (!existsSync(from) || existsSync(to)) return
  cpSync(from, to, { recursive: true })
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(from, 'package.json'), 'utf8'))
  for (const each of Object.keys({ ...dependencies, ...optionalDependencies })) install(app, each)
}

const ONE_TASK = {
  'benchmark/tasks/sum.yaml': JSON.stringify({
    id: 'sum',
    fixture: 'sum',
    messy_request: 'The totals of sum.js are off.',
    oracle: { allow_any_change: true, checks: ["grep -q 'a + b' sum.js"] },
  }),
  'benchmark/fixtures/sum/sum.js': 'exports.sum = (a, b) => a - b\n',
}

const PRICE = 'export function price(count, each) {\n  const sum = count * each\n  return sum + 5\n}\n'
const priceTest = (runner, count) => `import assert from 'node:assert'
import { test } from '${runner}'
import { price } from './price.js'

test('prices ${count}', () => assert.equal(price(${count}, 3), ${count * 3 + 5}))
test('prices ${count} at 7', () => assert.equal(price(${count}, 7), ${count * 7 + 5}))
`
const PYTHON = {
  'bill.py': `def tax(amount):
    """A tenth of the amount."""
    parts = 10
    share = amount // parts
    return share


def tip(amount):
    """A fifth of the amount."""
    parts = 5
    share = amount // parts
    return share


def total(amount):
    """The amount with its tax and its tip."""
    extras = tax(amount)
    extras += tip(amount)
    return amount + extras
`,
  'test_bill.py': `from bill import total\n${[10, 20, 50].map((n) => `\n\ndef test_${n}():\n    assert total(${n}) == ${n * 1.3}\n`).join('')}`,
}
const MODULE = JSON.stringify({ type: 'module', scripts: { bench: 'intentbench run', test: 'node --test' } })
const INSTRUCTIONS = 'Run the tests before you say that a change is done.\n'
const IGNORE = { '.gitignore': 'node_modules\n__pycache__\n.pytest_cache\n' }

const lid = (id, text) => ({
  'docs/arrows/index.yaml': 'arrows:\n  app:\n    detail: app.md\n',
  'docs/arrows/app.md': '# App\n\nSigning in.\n\n## EARS\n- docs/specs/app.md\n',
  'docs/specs/app.md': `- [x] **${id}**: ${text}\n`,
  'src/greeting.py': `# @spec ${id}\ndef greeting(name):\n    return "Hello " + name\n`,
})
const GREETS = 'When a user signs in, the system shall greet them by name.'
const cookie = (lookUp) =>
  `exports.parse = (header) => {\n  const all = {}\n  for (const [name, value] of header.split('; ').map((pair) => pair.split('=')))\n    if (!${lookUp}) all[name] = value\n  return all\n}\n`

const priced = (app) =>
  void commit(app, 'Price', {
    ...IGNORE,
    'package.json': MODULE,
    'price.js': PRICE,
    'price.test.js': priceTest('node:test', 2),
  })

function specified(app) {
  const sings = { 'src/comet.js': 'export function singWhenCometPasses(comet) {\n  return "La " + comet\n}\n' }
  commit(app, 'Sign in', {
    ...IGNORE,
    ...UNTAGGED_PROJECT,
    ...lid('AUTH-UI-001', GREETS),
    ...sings,
    '.claude/commands/.keep': '',
  })
  git(app, 'checkout', '-qb', 'change')
  commit(app, 'Ask for more', { 'src/rules.js': UNTAGGED_PROJECT['src/rules.js'].replace('12', '14') })
}

function refactored(app) {
  // The files that every example project has would count as part of the refactor.
  commit(app, 'Bill', { '.gitignore': '/*\n!/*.py\n!/.gitignore\n', ...PYTHON })
  writeFiles(app, {
    'bill.py': PYTHON['bill.py'].replace('share = amount // parts\n    return share', 'return amount // parts'),
  })
}

/** What a page's examples need besides. One may return a function that fits the page's own files to the project. */
const PROJECTS = {
  'README.md': priced,
  'docs/audit.md': specified,
  'docs/auditing-a-spec.md': specified,
  'docs/checking-a-refactor.md': refactored,
  'docs/ci.md': (app) => {
    commit(app, 'Guide', { 'AGENTS.md': 'Keep each change as small as it can be.\n' })
    git(app, 'update-ref', 'refs/remotes/origin/main', 'HEAD')
    writeFiles(app, { 'AGENTS.md': INSTRUCTIONS })
  },
  'docs/getting-started.md': priced,
  'docs/harbor.md': (app) => {
    const trial = (name, reward) =>
      JSON.stringify({ task_name: 'hello', agent_info: { name }, verifier_result: { rewards: { reward } } })
    writeFiles(app, {
      'jobs/first/hello/result.json': trial('codex', 0),
      'jobs/second/hello/result.json': trial('claude-code', 1),
    })
    writeFiles(join(app, '../terminal-bench/hello'), {
      'task.toml': 'version = "1.0"\n',
      'instruction.md': 'Write hello.txt.\n',
      'environment/Dockerfile': 'FROM scratch\nWORKDIR /app\n',
      'tests/test.sh': 'test -e hello.txt && echo 1 > /logs/verifier/reward.txt\n',
    })
  },
  'docs/own-tasks.md': (app) => {
    const first = {
      'price.js': PRICE.replace('+ 5', '- 5'),
      'other.test.js': "import { test } from 'vitest'\ntest('runs', () => {})\n",
    }
    commit(app, 'Price', { ...IGNORE, 'package.json': MODULE, ...PYTHON, ...first })
    commit(app, 'Add the fee of 5 to the price of an order', {
      'price.js': PRICE,
      'price.test.js': priceTest('vitest', 2),
    })
    writeFiles(join(app, 'polyglot-benchmark/javascript/exercises/practice/price'), {
      '.meta/config.json': JSON.stringify({
        files: { solution: ['price.js'], test: ['price.spec.js'], example: ['.meta/proof.js'] },
      }),
      '.meta/proof.js': PRICE,
      '.docs/instructions.md': 'Price an order, with a fee of 5.\n',
      'price.js': 'export function price() {}\n',
      'price.spec.js': "import { price } from './price'\ntest('prices', () => expect(price(2, 3)).toBe(11))\n",
    })
  },
  'docs/simplify.md': (app) => refactored(join(app, 'app')),
  'docs/specs.md': (app) =>
    writeFiles(app, {
      'specs/webhooks.md': fixture('specs/webhooks.md'),
      'engine.py': `import json, sys\n\n\ndef wanted(line):\n    return "MUST" in line\n\n\nprint(json.dumps({"items": [{"text": line} for line in open(sys.argv[-1]) if wanted(line)]}))\n`,
      'gaps.yaml': 'default: engine.py:wanted\n',
    }),
  // A stand-in for the page's download, with the same fault.
  'docs/tasks.md': (app) => {
    const parent = commit(join(app, 'cookie'), 'Parse', {
      'index.js': cookie('all.hasOwnProperty(name)'),
      'package.json': '{}',
    })
    git(
      join(app, 'cookie'),
      'tag',
      'bc38ffd',
      commit(join(app, 'cookie'), 'Fix', { 'index.js': cookie('Object.hasOwn(all, name)') }),
    )
    return (text) => text.replace(/\b[\da-f]{40}\b/, parent)
  },
}
/** These pages make their own tasks. */
const MAKES_TASKS = ['README.md', 'docs/getting-started.md', 'docs/own-tasks.md', 'docs/tasks.md']

export function makeProject(app, page) {
  writeFiles(app, {
    ...(!MAKES_TASKS.includes(page) && ONE_TASK),
    'package.json': MODULE,
    'AGENTS.md': INSTRUCTIONS,
    'skills/arithmetic/SKILL.md': FILES['skills/arithmetic/SKILL.md'],
    'server.cjs': FILES['mcp/server.cjs'],
    '.mcp.json': JSON.stringify({ mcpServers: { docs: { command: 'node', args: ['server.cjs', 'look_up'] } } }),
    'node_modules/.bin/my-agent': "#!/bin/sh\necho 'exports.sum = (a, b) => a + b' > sum.js\n",
    // The real one takes longer to start than most examples take to run.
    'node_modules/.bin/npx': '#!/bin/sh\nexec "$@"\n',
    'node_modules/.bin/python': '#!/bin/sh\nexec python3 "$@"\n',
    'node_modules/.bin/valkey-server':
      '#!/bin/sh\nPATH=${PATH#*:}\nexec $(command -v valkey-server || echo redis-server) "$@"\n',
  })
  const link = (target, name) => symlinkSync(target, join(app, 'node_modules', name))
  if (page === 'docs/own-tasks.md') install(app, 'vitest')
  else link(join(root, 'node_modules/vitest'), 'vitest')
  link('../vitest/vitest.mjs', '.bin/vitest')
  link(root, 'intentbench')
  link(join(root, 'bin/intentbench.js'), '.bin/intentbench')
  return PROJECTS[page]?.(app) ?? ((text) => text)
}

/** The least value that fits a JSON Schema. */
function least(schema) {
  const { type, properties = {}, required = [], minItems = 0 } = schema
  if ('const' in schema || schema.enum) return schema.const ?? schema.enum[0]
  if (schema.anyOf) return least(schema.anyOf[0])
  if (type === 'object') return Object.fromEntries(required.map((name) => [name, least(properties[name])]))
  if (type === 'array') return Array.from({ length: minItems }, () => least(schema.items))
  return { string: 'It differs.', boolean: false }[type] ?? Math.max(0, schema.minimum ?? 0)
}

/** It does no task, but for one trial, so that triage finds a task that is sometimes passed. Its audits find a difference. */
export function exampleModel() {
  let hasSolved = false
  const answer = ({ messages, tools }) => {
    const text = messages.map((message) => message.text).join('\n')
    const [, schema] = /must match this JSON Schema:\n(.*)/.exec(text) ?? []
    const isPython = /python/i.test(text)
    if (schema) {
      const value = least(JSON.parse(schema))
      const adapter = isPython ? 'lambda name: other(name)' : '(name) => other(name)'
      if (value.adapters)
        Object.assign(value, { parameters: [{ type: 'string' }], adapters: value.adapters.map(() => adapter) })
      value.chosen?.push(1)
      return { text: JSON.stringify(value) }
    }
    if (
      !hasSolved &&
      text.includes('Add the fee') &&
      !text.includes('will judge your work') &&
      tools.some(({ name }) => name === 'exec_command')
    ) {
      hasSolved = true
      return { toolCalls: [{ name: 'exec_command', arguments: { cmd: "sed -i 's/- 5/+ 5/' price.js" } }] }
    }
    const code = isPython ? 'def other(name):\n    return name' : 'function other(name) {\n  return name\n}'
    return {
      text:
        /\bshall\b|EARS/i.test(text) && tools.length === 0
          ? `The system shall give the name.\n\`\`\`\n${code}\n\`\`\``
          : 'ok',
    }
  }
  return (request) => ({ ...answer(request), bill: { prompt: 500 + Math.ceil(request.json.length / 4) } })
}
