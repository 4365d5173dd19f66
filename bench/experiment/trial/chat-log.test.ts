import { expect, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { ChatLog } from './chat-log.js'
import { panelTexts } from './panel.js'

const reply = (text) => Promise.resolve({ text, toolCalls: [] })

test('a conversation that goes on shows each message once, and a failed call shows its prompt', async () => {
  const log = new ChatLog()
  const messages = [{ role: 'user', content: 'One?' }]
  await log.note({ messages }, reply('1'))
  messages.push({ role: 'assistant', content: '1' }, { role: 'user', content: 'Two?' })
  await log.note({ messages }, reply('2'))
  const judged = log.note(
    { messages: [{ role: 'user', content: 'Right?' }], purpose: 'judge' },
    Promise.reject(new Error('down')),
  )
  await expect(judged).rejects.toThrow('down')
  expect(log.keep(new Map()).map(({ title, text }) => `${title} ${text}`)).toEqual([
    'user One?',
    'model 1',
    'user Two?',
    'model 2',
    'judge: user Right?',
    'judge: model (no reply)',
  ])
  expect(log.keep(new Map([['trajectory.json', '{}']]))).toBeUndefined()
})

test('the vitest UI gets the diff and the conversation as plain text, in lines that fit', () => {
  const steps = [{ step_id: 1, source: 'agent', message: `Done.\n${'word '.repeat(15)}end` }]
  const folder = scratchFolder({ 'runs/diff.patch': '-old\n+new\n', 'runs/trajectory.json': JSON.stringify({ steps }) })
  expect(Object.entries(panelTexts({ attachments: ['runs/trajectory.json', 'runs/diff.patch'] }, folder))).toEqual([
    ['diff', '-old\n+new\n'],
    ['conversation', `── 1. agent\nDone.\n${'word '.repeat(13)}\nword word end`],
  ])
})
