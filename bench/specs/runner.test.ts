import { expect, test, vi, onTestFinished } from 'vitest'
import { engineFor } from './runner.js'

const spec = { name: "it's a spec.md", text: 'Keys MUST expire.' }

test("a command gets the spec's path last, the user's settings, and no key", async () => {
  vi.stubEnv('MY_SETTING', 'on').stubEnv('MY_API_KEY', 'secret')
  onTestFinished(() => void vi.unstubAllEnvs())
  const script = `f() { printf '["%s", "%s"]' "$(cat "$1")" "$MY_SETTING$MY_API_KEY"; }; f`
  expect(await engineFor(script).run(spec)).toEqual({ checklist: { items: [{ text: spec.text }, { text: 'on' }] } })
})

test('a command gets no secret under an unusual name, or inside a URL', async () => {
  vi.stubEnv('GH_PAT', 'Zx81KqPw02LmVb').stubEnv('DATABASE_URL', 'postgres://app:Zx81@db/shop')
  vi.stubEnv('DOCS_URL', 'https://docs.test/a')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { checklist } = await engineFor(`printf '["%s"]' "$GH_PAT$DATABASE_URL$DOCS_URL"; :`).run(spec)
  expect(checklist.items).toEqual([{ text: 'https://docs.test/a' }])
})

test('a secret in a command is stored as a mark, which runs while its variable is set', async () => {
  vi.stubEnv('MY_API_KEY', 'Zx81KqPw02LmVb')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { command } = engineFor(`echo '["Zx81KqPw02LmVb"]'; :`)
  expect(command).not.toContain('Zx81')
  expect((await engineFor(command).run(spec)).checklist.items).toEqual([{ text: 'Zx81KqPw02LmVb' }])
  vi.unstubAllEnvs()
  expect(() => engineFor(command)).toThrow('held the value of MY_API_KEY')
})

test.for([
  ['echo oops >&2; exit 3; :', 'the engine exited 3: oops'],
  ['true', 'the engine printed nothing'],
  ['echo hello', 'invalid JSON'],
  [`echo '{"items": [{"id": 1}]}'; :`, 'items.0.text: missing'],
  ['sleep 30; :', 'the engine timed out'],
])('`%s` gives no checklist', async ([command, problem]) => {
  const timeout = command.startsWith('sleep') ? 0.05 : 60
  expect(await engineFor(command, { timeout }).run(spec)).toEqual({
    checklist: { items: [] },
    problem: expect.stringContaining(problem),
  })
})

test('a malformed claim costs an item nothing', async () => {
  const { checklist } = await engineFor(`echo '[{"text": "Run it.", "line": "3", "ptr": []}]'; :`).run(spec)
  expect(checklist.items).toEqual([{ text: 'Run it.' }])
})

test('a command that cannot start is a fault, not a miss', async () => {
  await expect(engineFor('no-such-engine-here').run(spec)).rejects.toMatchObject({ kind: 'spawn' })
})
