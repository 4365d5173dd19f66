import { Refusal, type Rung } from '../outcome.js'
import { closesFence, type Fence } from './fence.js'
import { indentOf, isBlank, type Section } from './section.js'

export interface ReplyLines {
  lines: readonly string[]
  /** The last line has its line feed, so it was not cut short. */
  terminated: boolean
  /** The provider says that the model ended it. */
  complete: boolean
}

/** What a format's reader found, and the first line that it left unread. */
export interface Reading {
  sections: Section[]
  next: number
}

/** A reply from one edit's first line on, without the indent of a list item or the CRs of a CRLF reply. */
export class Passage {
  readonly reply: ReplyLines
  readonly start: number
  readonly fence: Fence | undefined
  readonly converted: boolean
  private readonly margin: string

  constructor(reply: ReplyLines, start: number, fence: Fence | undefined, margin: string) {
    this.reply = reply
    this.start = start
    this.fence = fence
    this.margin = margin
    this.converted = reply.lines[start]?.endsWith('\r') ?? false
  }

  get length(): number {
    return this.reply.lines.length
  }

  /** The repairs that this view of the reply stands for. */
  repairs(): Rung[] {
    const wrapped = this.margin !== '' || (this.fence && this.fence.kind !== 'markdown')
    return [...(wrapped ? ['fences' as const] : []), ...(this.converted ? ['line-endings' as const] : [])]
  }

  line(index: number): string {
    const sent = this.reply.lines[index] ?? ''
    const line = this.converted && sent.endsWith('\r') ? sent.slice(0, -1) : sent
    if (line.startsWith(this.margin)) return line.slice(this.margin.length)
    return isBlank(line) ? '' : line
  }

  /** Lines that will be content, which must all share the margin. */
  body(from: number, to: number): string[] {
    return this.reply.lines.slice(from, to).map((sent, offset) => {
      if (sent.startsWith(this.margin) || isBlank(sent)) return this.line(from + offset)
      throw new Refusal('malformed', 'Only part of the edit is indented. Start its markers at the left margin.')
    })
  }

  raw(from: number, to: number): string {
    return this.reply.lines.slice(from, to).join('\n')
  }

  /** An indented fence is content: in a diff, it is a context line. */
  closesAt(index: number): boolean {
    const line = this.line(index)
    return this.fence !== undefined && indentOf(line) === '' && closesFence(line, this.fence)
  }

  /** The first index from `from` on that passes, else the reply's length. */
  find(from: number, passes: (line: string, index: number) => boolean): number {
    let index = from
    while (index < this.length && !passes(this.line(index), index)) index++
    return index
  }
}

export function cutOff(missing: string): Refusal {
  return new Refusal(
    'cut-off',
    `The reply looks cut off: ${missing}. Send the whole edit again, in smaller parts if it is long.`,
  )
}
