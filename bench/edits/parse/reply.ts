import { blaming, Refusal } from '../outcome.js'
import { opensEnvelope, readEnvelope } from './envelope.js'
import { closesFence, openFence, openTagFence, type Fence } from './fence.js'
import { cutOff, Passage, type Reading, type ReplyLines } from './passage.js'
import { blockName } from './path-name.js'
import { opensBlock, readBlock } from './search-replace.js'
import { indentOf, isBlank, type PathName, type Section } from './section.js'
import { announcesEdit, isStray } from './stray.js'
import { lastThinkTag, type ThinkTag } from './think.js'
import { readFileDiff } from './udiff.js'
import { isNamePair, startsGitHeader } from './udiff-header.js'

const STRAY_LINES_SHOWN = 20
const LINES_AFTER_TAG = 6

/** Finds every edit in a whole reply, among its prose, fences and reasoning. Throws a `Refusal`. */
export function readSections(reply: string, complete: boolean): Section[] {
  const lines = reply.replace(/^\uFEFF/, '').split('\n')
  const terminated = lines.at(-1) === ''
  if (terminated) lines.pop()
  const sections = new Scanner(lines, terminated, complete).scan()
  if (reply.startsWith('\uFEFF')) sections[0]?.repairs.push('bom')
  return sections
}

/** Walks the text between edits. An edit's own lines go to its format's reader, so that nothing in them is syntax here. */
class Scanner implements ReplyLines {
  readonly lines: string[]
  readonly terminated: boolean
  readonly complete: boolean
  /** Refusals are collected, not thrown: a later `</think>` may show that they were only part of a draft. */
  private found: (Section | Refusal)[] = []
  private fences: Fence[] = []
  /** The lines of prose since the last edit, and how many of them came before the open fence. */
  private lead: string[] = []
  private leadBeforeFence = 0
  private fenceHoldsEdit = false
  /** How much had been found when a sentence held `<think>`. */
  private foundBeforeThought: number | undefined
  private drafted = false

  constructor(lines: string[], terminated: boolean, complete: boolean) {
    this.lines = lines
    this.terminated = terminated
    this.complete = complete
  }

  scan(): Section[] {
    for (let index = 0; index < this.lines.length;) index = this.readEdit(index) ?? this.readProse(index)
    const sections = this.found.map((item) => {
      if (item instanceof Refusal) throw item
      return item
    })
    const last = sections.at(-1)
    if (!last)
      throw this.drafted
        ? thinkOnly()
        : new Refusal('no-edit', 'The reply holds no edit. Send the change in the edit format.')
    const closing = this.lines.findLast((line) => !isBlank(line)) ?? ''
    if (closing === this.lead.at(-1) && announcesEdit(closing, last))
      throw cutOff('it ends where another edit is about to start')
    const [open] = this.fences
    if (open) {
      if (!this.fenceHoldsEdit || this.lead.length > 0) throw cutOff('its last fence never closes')
      if (last.raw.trimEnd().endsWith(open.mark)) throw cutOff('its last fence is not on a line of its own')
      last.repairs.push('fences')
    }
    return sections
  }

  private readEdit(index: number): number | undefined {
    const reading = blaming(
      () => this.lines.slice(index).join('\n'),
      () => this.readFormat(index),
    )
    if (!reading) return undefined
    const commands = this.fences.flatMap(({ kind, info }) => (kind === 'heredoc' ? [this.lead.at(-1) ?? '', info] : []))
    if (commands.some((command) => /\bcd /.test(command))) {
      throw new Refusal(
        'malformed',
        'The patch is wrapped in a command that changes folder. Send it alone, with paths from the root.',
      )
    }
    for (const section of reading.sections) this.found.push(section)
    this.lead = []
    this.leadBeforeFence = 0
    this.fenceHoldsEdit = true
    return reading.next
  }

  private readFormat(index: number): Reading | undefined {
    const line = this.lines[index] ?? ''
    const [indent, text, fence] = [indentOf(line), line.trimStart(), this.fences.at(-1)]
    if (opensBlock(text)) {
      // Indented markers alone do not show that the code between them was indented too.
      const shared = fence?.indent ?? indentOf(this.lead.at(-1) ?? '')
      const margin = indent.startsWith(shared) ? shared : ''
      return readBlock(new Passage(this, index, fence, margin), this.nameOfBlock(fence))
    }
    if (opensEnvelope(text)) return readEnvelope(new Passage(this, index, fence, indent))
    const diff = startsGitHeader(text) || isNamePair(text, this.lines[index + 1]?.slice(indent.length) ?? '')
    return diff ? readFileDiff(new Passage(this, index, fence, indent)) : undefined
  }

  private nameOfBlock(fence: Fence | undefined): PathName {
    const last = this.found.at(-1)
    const previous = last instanceof Refusal || last?.kind !== 'block' ? undefined : last.name
    if (previous && this.lead.length === 0 && this.fenceHoldsEdit) return previous
    const name = blockName(this.lead, fence, previous)
    const insideFence = fence !== undefined && !this.fenceHoldsEdit && this.lead.length > this.leadBeforeFence
    return insideFence ? { ...name, literal: undefined } : name
  }

  private readProse(index: number): number {
    const line = this.lines[index] ?? ''
    const fence = this.fences.at(-1)
    const tag = lastThinkTag(line)
    if (tag) return this.readThought(tag, index)
    const opened = openFence(line) ?? this.tagFenceAt(index)
    const closed = this.fences.findIndex((open) => closesFence(line, open))
    if (isStray(line, fence)) this.noteStray(index)
    else if (closed >= 0) this.fences.length = closed
    else if (opened && (!fence || (opened.kind === 'heredoc' && fence.kind !== 'heredoc'))) this.enter(opened)
    else if (!isBlank(line)) this.lead.push(line)
    return index + 1
  }

  /** Prose uses these tags too, so one opens a fence only when an edit follows, perhaps after its path. */
  private tagFenceAt(index: number): Fence | undefined {
    const fence = openTagFence(this.lines[index] ?? '')
    if (!fence) return undefined
    const next = this.lines.slice(index + 1, index + 1 + LINES_AFTER_TAG).filter((line) => !isBlank(line))
    const [first = '', second = '', third = ''] = next.map((line) => line.trimStart())
    if (openFence(first)) return undefined
    return opensEdit(first, second) || opensEdit(second, third) ? fence : undefined
  }

  /** Of several in a row, only the first would be reported. */
  private noteStray(index: number): void {
    if (!(this.found.at(-1) instanceof Refusal))
      this.found.push(stray(this.lines.slice(index, index + STRAY_LINES_SHOWN)))
  }

  private enter(fence: Fence): void {
    this.fences.push(fence)
    this.fenceHoldsEdit = false
    this.leadBeforeFence = this.lead.length
  }

  private readThought(tag: ThinkTag, index: number): number {
    if (tag.kind === 'open' && tag.inSentence) {
      this.foundBeforeThought ??= this.found.length
      return index + 1
    }
    if (tag.kind === 'close') this.dropDraft(tag)
    for (let at = index; at < this.lines.length; at++) {
      const closer = lastThinkTag(this.lines[at] ?? '')
      this.drafted ||= at > index && isStray(this.lines[at] ?? '', undefined)
      if (closer?.kind !== 'close' && (at > index || closer?.kind !== 'pair')) continue
      // The answer may start on the same line.
      this.lines[at] = closer.rest
      return at
    }
    throw this.found.length > 0 ? cutOff('it ends inside <think>') : thinkOnly()
  }

  /** Some servers leave the opening tag out, so a closing tag makes a draft of what came before it. */
  private dropDraft({ inSentence }: ThinkTag): void {
    const kept = this.foundBeforeThought ?? 0
    this.foundBeforeThought = undefined
    if (this.found.length > kept) {
      if (inSentence)
        throw new Refusal(
          'malformed',
          'It is unclear whether the edit before "</think>" is a draft. Put that tag on a line of its own, or in backticks.',
        )
      this.drafted = true
    }
    this.found.length = kept
    this.fences = []
    this.lead = []
  }
}

function opensEdit(line: string, next: string): boolean {
  return opensBlock(line) || opensEnvelope(line) || startsGitHeader(line) || isNamePair(line, next)
}

function thinkOnly(): Refusal {
  return new Refusal(
    'think-only',
    'The reply holds no edit outside <think>, and drafts are not applied. Send the edit after "</think>".',
  )
}

function stray(block: readonly string[]): Refusal {
  const shown = JSON.stringify(block[0]?.trim().slice(0, 80))
  return new Refusal(
    'malformed',
    `The line ${shown} belongs to no complete edit. Give each edit its path and all of its markers.`,
    block.join('\n'),
  )
}
