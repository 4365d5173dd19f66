import { expect, test, vi, onTestFinished } from 'vitest'
import { engineFor } from './runner.js'

const spec = { name: "it's a spec.md", text: 'Keys MUST expire.' }

test("a command gets the spec's path last, the user's settings, and no key", async () => {
  vi.stubEnv('MY_SETTING', 'on').stubEnv('MY_API_KEY', 'secret')
  onTestFinished(() => void vi.unstubAllEnvs())
  const script = `f() { printf '["%s", "%s"]' "$(cat "$1")" "$MY_SETTING$MY_API_KEY"; }; f`
  expect(await engineFor(script).run(spec)).toEqual({ checklist: { items: [{ text: spec.text }, { text: 'on' }] } })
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
