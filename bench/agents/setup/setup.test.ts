import { chmodSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { scanTree } from '../../workspace/index.js'
import { presets } from '../presets/list.js'
import { armFilesFor } from './install.js'
import { resolveServers, withoutServers } from './servers.js'
import { describeSetup, readSetup } from './setup.js'

const skill = (name) => `---\nname: ${name}\ndescription: About ${name}.\n---\nBody\n`
const fileWith = (name, text) => join(scratchFolder({ [name]: text }), name)
const mcpFile = (mcpServers) => fileWith('mcp.json', JSON.stringify({ mcpServers }))

/** What each of two arms finds changed in its copy: a text, or null for a file that is gone. */
async function changes(agent, keys, files, links = {}) {
  const root = scratchFolder(files)
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path))
  const tree = scanTree(root)
  const repository = {
    root,
    files: [...tree].flatMap(([path, { kind }]) => (kind === 'folder' ? [] : path)),
    read: (path) => (tree.get(path)?.kind === 'file' ? readFileSync(join(root, path), 'utf8') : undefined),
  }
  const [control, treated] = [{}, keys].map((each) => ({ setup: readSetup(each), places: presets.get(agent)?.places }))
  const texts = async (arm, other) =>
    Object.fromEntries(
      [...(await armFilesFor(arm, [other], repository))].map(([path, file]) => [path, file && `${file.bytes}`]),
    )
  return { control: await texts(control, treated), treated: await texts(treated, control) }
}

test.each([
  ['claude', 'CLAUDE.md', ['AGENTS.md', '.claude/CLAUDE.md', '.claude/rules/deep/a.md', 'CLAUDE.local.md']],
  ['codex', 'AGENTS.md', ['AGENTS.override.md']],
  ['opencode', 'AGENTS.md', ['CLAUDE.md', 'CONTEXT.md']],
])('no arm of %s keeps a file that it would load in place of %s, or beside it', async (agent, name, others) => {
  const files = Object.fromEntries([name, ...others, 'README.md'].map((path) => [path, 'Old']))
  const gone = Object.fromEntries(others.map((path) => [path, null]))
  expect(await changes(agent, { instructions: fileWith('new.md', 'New') }, files)).toEqual({
    control: { ...gone, [name]: '' },
    treated: { ...gone, [name]: 'New' },
  })
})

test('instructions keep the file that they import, and their committed twin is taken away', async () => {
  const instructions = fileWith('rules.md', '@AGENTS.md\n')
  expect(await changes('claude', { instructions }, { 'AGENTS.md': 'A', 'docs/rules.md': '@AGENTS.md\r\n' })).toEqual({
    control: { 'AGENTS.md': null, 'docs/rules.md': null },
    treated: { 'CLAUDE.md': '@AGENTS.md\n', 'docs/rules.md': null },
  })
})

test("skills add to the repository's own, also behind a link, and the control loses only their namesakes", async () => {
  const skills = scratchFolder({ 'tdd/SKILL.md': skill('tdd') })
  const files = {
    '.claude/settings.json': '{}',
    '.agents/skills/old-tdd/SKILL.md': skill('tdd'),
    '.agents/skills/old-tdd/notes.md': '',
    '.agents/skills/release/SKILL.md': skill('release'),
  }
  const gone = { '.agents/skills/old-tdd/SKILL.md': null, '.agents/skills/old-tdd/notes.md': null }
  expect(await changes('claude', { skills }, files, { '.claude/skills': '../.agents/skills' })).toEqual({
    control: gone,
    treated: { ...gone, '.agents/skills/tdd/SKILL.md': skill('tdd') },
  })
})

test('the control loses only the server of the same name', async () => {
  const settings = '{ // ours\n"model": "m", "mcp": { "docs": {}, "tickets": {} } }'
  const { control } = await changes(
    'opencode',
    { mcp: mcpFile({ docs: { command: 'd' } }) },
    { 'opencode.jsonc': settings },
  )
  expect(JSON.parse(control['opencode.jsonc'])).toEqual({ model: 'm', mcp: { tickets: {} } })
  const toml = 'a = 1\n[mcp_servers."docs"]\nb = 2\n[mcp_servers.docs.env]\nc = 3\n[mcp_servers.docs2]\nd = 4\n'
  expect(await withoutServers('config.toml', toml, 'mcp_servers', ['docs'])).toBe('a = 1\n[mcp_servers.docs2]\nd = 4\n')
})

test("the control keeps the repository's version of files=, unless that is the very thing tested", async () => {
  const files = scratchFolder({ '.claude/settings.json': 'New' })
  const treated = { '.claude/settings.json': 'New' }
  expect(await changes('claude', { files }, { '.claude/settings.json': 'Old' })).toEqual({ control: {}, treated })
  expect(await changes('claude', { files }, treated)).toEqual({ control: { '.claude/settings.json': null }, treated })
})

test('a skill reads the same with a BOM, CRLF and a name in lower case, and keeps its scripts', () => {
  const root = scratchFolder({
    'tdd/skill.md': `\uFEFF\r\n${skill('tdd').replaceAll('\n', '\r\n')}`,
    'tdd/run.sh': 'ls',
  })
  chmodSync(join(root, 'tdd/run.sh'), 0o755)
  for (const skills of [root, join(root, 'tdd')]) {
    const [{ files, ...head }] = readSetup({ skills }).skills
    expect(head).toEqual({ name: 'tdd', folder: 'tdd', summary: 'About tdd.', isOnDemand: false })
    expect(`${files.get('SKILL.md').bytes}`).toBe(skill('tdd'))
    expect(files.get('run.sh').executable).toBe(true)
  }
})

test('args and env are split as a shell would, and no value of a variable is shown', () => {
  const setup = readSetup({ args: `-c 'a b' "say \\"hi\\"" $X ''`, env: `A=1 B='hidden words'` })
  expect(setup).toMatchObject({ args: ['-c', 'a b', 'say "hi"', '$X', ''], env: { A: '1', B: 'hidden words' } })
  expect(describeSetup(setup).env).toMatch(/^A\W+(?:and )?B \w+$/)
})

test("a server's variables are filled in, and its script is found in the copy before the file's folder", () => {
  const beside = scratchFolder({ 'a.js': '', 'b.js': '' })
  const mcp = mcpFile({ s: { command: 'node', args: ['a.js', 'b.js', '${PORT:-80}'], env: { K: '${K}' } } })
  const { servers } = readSetup({ mcp, env: { K: 'v' } })
  expect(resolveServers(servers, { K: 'v' }, scratchFolder({ 'a.js': '' }), [beside]).s).toMatchObject({
    args: ['a.js', join(beside, 'b.js'), '80'],
    env: { K: 'v' },
  })
})

test.each([
  [() => ({ skills: '/no/such' }), 'there is no such folder'],
  [() => ({ skills: scratchFolder({ 'a.md': '' }) }), 'it holds no skill'],
  [() => ({ skills: scratchFolder({ 'a/SKILL.md': skill('x'), 'b/SKILL.md': skill('x') }) }), 'two skills are named x'],
  [() => ({ files: scratchFolder() }), 'the folder is empty'],
  [() => ({ mcp: mcpFile({}) }), 'mcpServers is empty'],
  [() => ({ mcp: mcpFile({ s: {} }) }), 'give `command` or `url`'],
  [() => ({ mcp: mcpFile({ s: { url: '${NO_SUCH_URL}' } }) }), '--agent-env NO_SUCH_URL'],
  [() => ({ args: `-c 'open` }), 'a quote is not closed'],
  [() => ({ env: 'A' }), 'word 1 is not NAME=VALUE'],
])('a bad key is refused with its cure (%#)', (keys, message) => {
  expect(() => readSetup(keys())).toThrow(message)
})
