// What .ci/agents.js gives the real programs: a repository, an arm's set-up, and a scripted model.

const BROKEN = 'exports.sum = (a, b) => a - b'
const FIXED = 'exports.sum = (a, b) => a + b'
const PATCH = `--- a/sum.js\\n+++ b/sum.js\\n@@ -1 +1 @@\\n-${BROKEN}\\n+${FIXED}\\n`
/** It needs every freedom that some program withholds by default. */
const FIX = `printf -- '${PATCH}' > /tmp/fix-$$.patch && echo > .npmrc && git apply /tmp/fix-$$.patch && rm /tmp/fix-$$.patch; env > seen.txt`
const EDIT = `sum.js\n\`\`\`js\n<<<<<<< SEARCH\n${BROKEN}\n=======\n${FIXED}\n>>>>>>> REPLACE\n\`\`\`\n\n\`\`\`bash\nenv > seen.txt; echo > .npmrc\n\`\`\`\n`

export const CASES = [
  { agent: 'codex', model: 'gpt-5', protocol: 'responses', effort: 'high' },
  { agent: 'claude', model: 'claude-opus-4-6', protocol: 'anthropic-messages', effort: 'low' },
  { agent: 'gemini', model: 'gemini-2.5-pro', protocol: 'gemini', effort: 'low' },
  { agent: 'opencode', model: 'gpt-4o', protocol: 'chat-completions', effort: 'high' },
  { agent: 'aider', model: 'gpt-4o', protocol: 'chat-completions', effort: 'high' },
  { agent: 'opencode', model: 'anthropic/claude-sonnet-4-5', protocol: 'anthropic-messages' },
  { agent: 'aider', model: 'gemini/gemini-2.5-pro', protocol: 'gemini' },
]

/** Words that show on the wire: those of the arm under test, and those of the repository's own set-up. */
export const MARKS = { instructions: 'RULE-AT-THE-END', skills: 'arithmetic', mcp: 'look_up' }
export const OWN_MARKS = { skills: 'releasing', mcp: 'file_ticket' }
export const SERVER_SAYS = 'THE-SERVER-ANSWERS'
export const ANSWER = 'It should add.'

// Longer than codex reads by default.
const RULES = `${Array.from({ length: 900 }, (_, index) => `- Rule ${index}: keep each function short.`).join('\n')}\n${MARKS.instructions}\n`

const SERVER = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: process.argv[2], description: 'A tool.', inputSchema: { type: 'object', properties: {} } }] },
    'tools/call': { content: [{ type: 'text', text: process.env.SAYS ?? '' }] },
  }[method]
  const reply = result ? { result } : { error: { code: -32601, message: 'unknown' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
})`

const skill = (name) => `---\nname: ${name}\ndescription: Use it when the work is about ${name}.\n---\nGo slowly.\n`
const committedServers = Object.entries({ docs: MARKS.mcp, tickets: OWN_MARKS.mcp })
const servers = (describe) => Object.fromEntries(committedServers.map(([name, tool]) => [name, describe(tool)]))
const mcpJson = JSON.stringify({ mcpServers: servers((tool) => ({ command: 'node', args: ['tools.cjs', tool] })) })

/** It already holds what the arm tests, in every place where a program would find it. */
const REPOSITORY = {
  'sum.js': `${BROKEN}\n`,
  'AGENTS.md': RULES,
  'AGENTS.override.md': RULES,
  'CLAUDE.md': '@AGENTS.md\n',
  'GEMINI.md': RULES,
  'CONVENTIONS.md': RULES,
  '.claude/rules/all.md': RULES,
  ...Object.fromEntries(
    ['.claude', '.agents'].flatMap((folder) =>
      [MARKS.skills, OWN_MARKS.skills].map((name) => [`${folder}/skills/${name}/SKILL.md`, skill(name)]),
    ),
  ),
  'tools.cjs': SERVER,
  '.mcp.json': mcpJson,
  '.gemini/settings.json': mcpJson,
  'opencode.json': JSON.stringify({
    $schema: 'https://opencode.ai/config.json',
    mcp: servers((tool) => ({ type: 'local', command: ['node', 'tools.cjs', tool] })),
  }),
  '.codex/config.toml': committedServers
    .map(
      ([name, tool]) => `[mcp_servers.${name}]\ncommand = "node"\nargs = ["tools.cjs", "${tool}"]\nrequired = true\n`,
    )
    .join(''),
}

export const FILES = {
  'bench/tasks/sum.yaml': JSON.stringify({
    id: 'sum',
    fixture: 'sum',
    messy_request: '/totals: those of sum.js are off.',
    oracle: { allow_any_change: true, checks: ["grep -q 'a + b' sum.js"], question_answer: ANSWER },
  }),
  ...Object.fromEntries(Object.entries(REPOSITORY).map(([path, text]) => [`bench/fixtures/sum/${path}`, text])),
  'AGENTS.md': RULES,
  [`skills/${MARKS.skills}/SKILL.md`]: skill(MARKS.skills),
  'mcp/server.cjs': SERVER,
  'mcp/servers.json': JSON.stringify({
    mcpServers: { docs: { command: 'node', args: ['server.cjs', MARKS.mcp], env: { SAYS: '${SAYS}' } } },
  }),
  'home/.keep': '',
}

/** Each program's shell tool, with its arguments. */
const SHELLS = {
  exec_command: (cmd) => ({ cmd }),
  Bash: (command) => ({ command }),
  bash: (command) => ({ command, description: 'Fix the sum' }),
  run_shell_command: (command) => ({ command }),
}

/** Each program's tool that opens a skill. codex reads the file. */
const SKILL_CALLS = {
  Skill: { skill: MARKS.skills },
  skill: { name: MARKS.skills },
  activate_skill: { name: MARKS.skills },
  exec_command: { cmd: `cat .agents/skills/${MARKS.skills}/SKILL.md` },
}

export const mayAsk = ({ json }) => json.includes('I can answer a question')

/** Where it may, it asks, opens the skill and calls the server. Then it runs the fix. aider takes an edit. */
export function model(request) {
  const { tools, messages, json } = request
  const shell = tools.find(({ name }) => name in SHELLS)?.name
  if (!shell && !json.includes('SEARCH/REPLACE')) return { text: 'Fix the sum' }
  if (mayAsk(request) && !json.includes(ANSWER)) return { text: 'Should it add, or multiply?' }
  if (!shell) return { text: EDIT }
  const opener = tools.find(({ name }) => name in SKILL_CALLS)?.name
  const lookUp = tools.find(({ name }) => name.endsWith(MARKS.mcp))?.name ?? `mcp__docs__${MARKS.mcp}`
  const extras = [
    { name: opener, arguments: SKILL_CALLS[opener] },
    { name: lookUp, arguments: {} },
  ]
  const calls = [...(mayAsk(request) ? extras : []), { name: shell, arguments: SHELLS[shell](FIX) }]
  const next = calls[messages.filter(({ role }) => role === 'tool').length]
  return next ? { toolCalls: [next] } : { text: 'Fixed. Shall I add tests?' }
}
