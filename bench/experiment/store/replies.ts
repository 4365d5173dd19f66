import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { Fault, parseJson } from '../../files/index.js'
import { chatReplySchema, type ChatRequest } from '../../model/index.js'
import { fingerprint, maskSecrets, unmaskSecrets } from '../../text/index.js'
import { cellKey, describeCell, SCHEMA_VERSION, versionSchema, type Cell } from '../record.js'
import { runFiles } from './files.js'
import { LineWriter, wholeLines } from './lines.js'

const savedReplySchema = z.union([
  z.object({ reply: chatReplySchema, ms: z.number() }),
  z.object({ overflow: z.string() }),
])
export type SavedReply = z.infer<typeof savedReplySchema>

export const savedLineSchema = z.object({
  schemaVersion: versionSchema,
  trial: z.tuple([z.string(), z.string(), z.string(), z.int()]),
  request: z.string(),
  answer: savedReplySchema,
})

const TIMINGS = /(?<![\d.])\d+(?:\.\d+)? ?m?s\b|duration_ms:? [\d.]+/g

/** Names a request by its content. Timings in tool output are left out, since no test run repeats them. */
export function requestKey({ purpose: _, ...request }: ChatRequest): string {
  const messages = request.messages.map((message) =>
    message.role === 'tool' ? { ...message, content: message.content.replace(TIMINGS, '') } : message,
  )
  return fingerprint({ ...request, messages })
}

export interface Replies {
  /** In a replay, a miss throws. */
  find: (cell: Cell, request: string) => SavedReply | undefined
  save: (cell: Cell, request: string, answer: SavedReply) => void
  close: () => void
}

export function* savedLines(folder: string): Generator<z.infer<typeof savedLineSchema>> {
  const path = join(folder, runFiles.replies)
  for (const { text, number } of existsSync(path) ? wholeLines(path) : [])
    yield parseJson(text, savedLineSchema, path, number)
}

/** The replies that a folder holds for the wanted trials, by trial and request. */
function load(folder: string, wanted: (trial: string) => boolean): Map<string, SavedReply> {
  const saved = new Map<string, SavedReply>()
  for (const { trial, request, answer } of savedLines(folder)) {
    const key = JSON.stringify(trial)
    if (wanted(key)) saved.set(key + request, answer)
  }
  return saved
}

/** Saves replies as they arrive, with a mark for each secret. `earlier` names the trials whose earlier replies may be used again. */
export function recordReplies(folder: string, earlier?: (trial: string) => boolean): Replies {
  const saved = earlier && load(folder, earlier)
  const writer = new LineWriter(join(folder, runFiles.replies))
  return {
    find: (cell, request) => {
      const answer = saved?.get(cellKey(cell) + request)
      const restored = answer && unmaskSecrets(answer)
      // Without its secret the reply would do something else, so it is asked for again.
      return restored?.missing.length === 0 ? restored.value : undefined
    },
    save: ({ suite, task, arm, repeat }, request, answer) =>
      writer.append({
        schemaVersion: SCHEMA_VERSION,
        trial: [suite, task, arm, repeat],
        request,
        answer: maskSecrets(answer),
      }),
    close: () => writer.close(),
  }
}

function withSecrets(answer: SavedReply, cell: Cell): SavedReply {
  const { value, missing } = unmaskSecrets(answer)
  if (missing.length === 0) return value
  throw new Fault(
    'replay',
    `A reply of ${describeCell(cell)} held the value of ${missing.join(' and ')}, which recordings leave out. Set it as it was, or record again.`,
  )
}

export function replayReplies(folder: string, wanted: (trial: string) => boolean): Replies {
  const saved = load(folder, wanted)
  return {
    find: (cell, request) => {
      const answer = saved.get(cellKey(cell) + request)
      if (answer) return withSecrets(answer, cell)
      throw new Fault(
        'replay',
        `The recording has no reply to this request of ${describeCell(cell)}. Its prompt, model or task differs, or it never ran: record it again.`,
      )
    },
    save: () => undefined,
    close: () => undefined,
  }
}
