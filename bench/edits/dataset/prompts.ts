import { codeBlock } from '../../text/index.js'
import type { EditsDetail } from '../battery/detail.js'
import type { ErrorClass } from '../outcome.js'

export const TEACHER_PROMPT_VERSION = 'edit-teacher-1'

const lessons: Record<ErrorClass, string> = {
  'WRONG-HUNK-COUNTS':
    'The change should add or remove lines in two places that lie well apart, so that line counts matter.',
  'MALFORMED-MARKERS': 'The change should be small, so that the form of the edit is all there is to learn.',
  'SEMANTIC-DRIFT': 'The file should hold look-alike lines, so that the edit must quote the right ones exactly.',
  'CONTEXT-DRIFT': 'The file should be about 60 lines long, with the change near its end.',
}

/** Asks for a new task that trains what a failure shows to be missing. The failed task itself must never be trained on. */
export function inventTaskPrompt({ format, errorClass, rawBlock, replies }: EditsDetail, variant: number): string {
  const wellFormed = replies.every(({ outcome }) => outcome === 'strict')
  const unquoted = wellFormed ? 'Its edit was well formed, and did the wrong thing.' : 'Its edit is not shown here.'
  const slip = rawBlock ? `It wrote:\n\n${codeBlock(rawBlock)}` : unquoted
  return `A model failed to edit code in the ${format} format (${errorClass}). ${slip}

Invent practice task number ${variant} for it, on a subject of your own choice that shares no name or code with the above. ${lessons[errorClass ?? 'SEMANTIC-DRIFT']}
Give one JavaScript ES module with no imports, a request to change it, and checks. A check is an expression over the module's exports, with its value after the change as JSON text. At least one check must fail before the change.`
}
