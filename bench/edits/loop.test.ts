import { expect, test } from 'vitest'
import { mockModel } from '../model/index.js'
import { EditConversation } from './battery/conversation.js'
import { FormatFailure } from './index.js'
import { canonicalExamples } from './prompts.js'

const task = { id: 't', files: { 'f.js': 'a\nb\n' }, turns: [{ request: 'first' }, { request: 'second' }] }
const edit = (old: string, fresh: string, opener = '<<<<<<< SEARCH') =>
  `f.js\n${opener}\n${old}\n=======\n${fresh}\n>>>>>>> REPLACE\n`

function scripted(...replies: string[]) {
  const conversation = new EditConversation(task, 'search-replace')
  const prompts: string[] = []
  const model = mockModel(({ messages }) => replies[prompts.push(messages.at(-1).content) - 1])
  return { conversation, prompts, done: conversation.run((request) => model.chat(request), 0) }
}

test('a broken, then fixed conversation shows exactly one reminder, the write and the counts', async () => {
  const replies = ['I would change a.', edit('z', 'A'), edit('a', 'A', '<<<< SEARCH'), edit('b', 'B')]
  const { conversation, prompts, done } = scripted(...replies)
  await done
  expect(prompts.map((prompt) => prompt.includes(canonicalExamples['search-replace']))).toEqual([
    false,
    false,
    true,
    false,
  ])
  expect(prompts[2]).toContain('no line reads "z"')
  expect(prompts[2]).toMatch(/REPLACE\n```\n\nThat only shows the form/)
  expect(conversation.files).toEqual({ 'f.js': 'A\nB\n' })
  expect(conversation.loop).toMatchObject({ repairCount: 3, reminders: 1, repairs: [{ rung: 'markers', count: 1 }] })
  expect(conversation.loop.attempts.map(({ raw }) => raw)).toEqual(replies)
  expect(conversation.replies.map(({ turn, outcome }) => `${turn} ${outcome}`)).toEqual([
    '1 refused',
    '1 refused',
    '1 repaired',
    '2 strict',
  ])
})

test('a reminder that a repair earns rides on the next request', async () => {
  const { conversation, prompts, done } = scripted('No.', edit('a', 'A', '<<<< SEARCH'), edit('b', 'B'))
  await done
  expect(prompts[2]).toMatch(/^Reminder:[^]*second$/)
  expect(conversation.remindersSent).toBe(1)
})

test('a reminder that the last reply earns is not counted, since it is never sent', async () => {
  const { conversation, done } = scripted(edit('a', 'A', '<<<< SEARCH'), edit('b', 'B', '<<<< SEARCH'))
  await done
  expect(conversation.remindersSent).toBe(0)
})

test('the fourth repair is a typed failure with the raw block, and is not written', async () => {
  const last = edit('a', 'A', '<<<< SEARCH')
  const { conversation, done } = scripted('No.', 'No.', 'No.', last)
  await expect(done).rejects.toThrow(FormatFailure)
  await expect(done).rejects.toMatchObject({ errorClass: 'MALFORMED-MARKERS', rawBlock: last })
  expect([conversation.files, conversation.loop.attempts.length]).toEqual([task.files, 4])
})

test('a reply that hit the token limit is refused, however whole it looks', () => {
  const { loop } = new EditConversation(task, 'search-replace')
  expect(loop.submit(edit('a', 'A'), 'length').result).toMatchObject({ reason: 'cut-off' })
})

test.each([
  ['stop', { outcome: 'repaired', repairs: [{ rung: 'hunk-arithmetic' }] }],
  [null, { outcome: 'refused', reason: 'cut-off' }],
])('a bare diff that falls short of its counts, with the finish reason %s', (finishReason, result) => {
  const { loop } = new EditConversation({ ...task, files: { 'f.txt': 'one\ntwo\nthree\n' } }, 'udiff')
  const diff = '--- a/f.txt\n+++ b/f.txt\n@@ -1,4 +1,4 @@\n one\n-two\n+TWO\n three'
  expect(loop.submit(diff, finishReason).result).toMatchObject(result)
})
