import { expect, onTestFinished, test } from 'vitest'
import { editFormats, renderReply } from '../index.js'
import { systemPrompt } from '../prompts.js'
import { functionCallProbes } from '../retention/function-calls.js'
import { planningProbes } from '../retention/planning.js'
import { runCli } from '../../testing/cli.js'
import { scratchFolder } from '../../testing/scratch.js'
import { startStub, type StubBody } from '../../testing/stub-server.js'

const [calls, plans] = [functionCallProbes(), planningProbes()]
const edits = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => ({
  id,
  files: { 'f.txt': 'old\n' },
  turns: [{ request: 'Make it new.' }],
  check: { run: 'grep -q new f.txt' },
}))

/** The base model gets its line numbers wrong. The tuned one does not, but can no longer plan. */
function reply({ model, messages, tools }: StubBody) {
  const asked = messages.at(-1).content
  const asks = ({ request }: any) => request.messages.at(-1).content === asked
  if (tools) return calls.rightReply(calls.tasks.find(asks))
  const format = editFormats.find((each) => systemPrompt(each) === messages[0].content)
  if (!format) return model === 'after' ? '[]' : plans.rightReply(plans.tasks.find(asks))
  const edit = renderReply(format, [{ path: 'f.txt', before: 'old\n', after: 'new\n' }])
  return model === 'before' ? edit.replace('@@ -1 ', '@@ -5 ') : edit
}

test('a tuned model that gains the format and loses planning fails that gate alone', async () => {
  const stub = await startStub({ reply })
  onTestFinished(stub.close)
  const cwd = scratchFolder({ 'pool.json': JSON.stringify({ tasks: edits }) })
  const tasks = [edits, calls.tasks, plans.tasks].flatMap((some) => some.slice(0, 6).map(({ id }) => `--task=${id}`))
  const flags = ['--pool=pool.json', '--repeats=1', '--margin=0.5', '--json', ...tasks]
  const { exitCode, stdout, stderr } = await runCli(['retention', 'before', 'after', ...flags], { cwd, env: stub.env })
  expect(exitCode, stderr).toBe(1)
  const gates = JSON.parse(stdout).gates.filter(({ name }: any) => name !== 'complete')
  expect(gates.map(({ suite, name, outcome }: any) => `${suite} ${name} ${outcome}`).toSorted()).toEqual([
    'retention:apply-patch max-regression 0.5 (tuned) passed',
    'retention:function-calling max-regression 0.5 (tuned) passed',
    'retention:planning max-regression 0.5 (tuned) failed',
    'retention:search-replace max-regression 0.5 (tuned) passed',
    'retention:udiff require-better (tuned) passed',
  ])
})
