import { sha256 } from '../../text/index.js'
import type { EditFormat } from '../outcome.js'
import { renderReply } from '../render.js'
import type { EditConversation } from './conversation.js'
import { referenceChanges, type EditTask } from './pool.js'

const habits = ['faultless', 'faultless', 'faultless', 'sloppy', 'slow', 'lost'] as const

/** A hash picks the mock's mistakes. It is the same for every format, so the mock favours none. */
function habitOf(task: EditTask, repeat: number): (typeof habits)[number] {
  if (!task.turns.every(({ reference }) => reference)) return 'lost'
  return habits[Number.parseInt(sha256(`${task.id} ${repeat}`).slice(0, 6), 16) % habits.length] ?? 'faultless'
}

export function mockPasses(task: EditTask, repeat: number): boolean {
  return habitOf(task, repeat) !== 'lost'
}

export function mockPassesRaw(task: EditTask, repeat: number): boolean {
  return habitOf(task, repeat) === 'faultless'
}

/** `sloppy` needs a repair on its last turn, `slow` is refused once, and `lost` never sends an edit. */
export function mockReply(
  task: EditTask,
  format: EditFormat,
  repeat: number,
  { turn, files, loop }: EditConversation,
): string {
  const habit = habitOf(task, repeat)
  if (habit === 'lost' || (habit === 'slow' && loop.attempts.length === 0)) return 'I would change that line.'
  const reply = renderReply(format, referenceChanges(task, turn, files))
  if (habit !== 'sloppy' || turn < task.turns.length - 1) return reply
  return reply
    .replaceAll('<<<<<<< ', '<<<<< ')
    .replace(/^(@@ -\d+)(?:,\d+)?/gm, '$1,99')
    .replace('*** End Patch', '*** End Patch ***')
}
