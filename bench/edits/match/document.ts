import { Refusal } from '../outcome.js'
import { withoutTrailingSpace } from '../parse/section.js'
import { LineIndex } from './line-index.js'

export const BOM = '\uFEFF'

const FREE_COMPARISONS = 5_000_000
const COMPARISONS_PER_LINE = 50

/** A file as lines. Only a line feed ends a line; the CR before it and a leading BOM are kept apart from the text. */
export class Document {
  readonly bom: boolean
  /** As in the file, with any CR. */
  readonly lines: readonly string[]
  readonly terminated: boolean
  private usualCr: boolean | undefined
  private index: LineIndex | undefined
  private comparisonsLeft: number

  constructor(text: string) {
    this.bom = text.startsWith(BOM)
    const lines = (this.bom ? text.slice(1) : text).split('\n')
    this.terminated = lines.at(-1) === ''
    if (this.terminated) lines.pop()
    this.lines = lines
    this.comparisonsLeft = FREE_COMPARISONS + COMPARISONS_PER_LINE * lines.length
  }

  get length(): number {
    return this.lines.length
  }

  isTerminated(index: number): boolean {
    return this.terminated || index < this.length - 1
  }

  text(index: number): string {
    const line = this.lines[index] ?? ''
    return line.endsWith('\r') && this.isTerminated(index) ? line.slice(0, -1) : line
  }

  /** Whether the line ends in CRLF. A line with no ending would take the file's usual one. */
  cr(index: number): boolean {
    const line = this.lines[index]
    return line !== undefined && this.isTerminated(index) ? line.endsWith('\r') : this.mostlyCr()
  }

  mostlyCr(): boolean {
    const ended = this.length - Number(!this.terminated)
    this.usualCr ??= 2 * this.lines.filter((line, index) => index < ended && line.endsWith('\r')).length > ended
    return this.usualCr
  }

  /** Whether these lines stand at `at`, but for the white space around each. */
  private holds(texts: readonly string[], at: number): boolean {
    if (at < 0 || at + texts.length > this.length) return false
    return texts.every((text, offset) => {
      this.spend(1)
      const line = this.lines[at + offset] ?? ''
      return line === text || core(line) === core(text)
    })
  }

  /** Every place that `holds` these lines. Only the places of the rarest line are tried. */
  find(texts: readonly string[]): number[] {
    const index = (this.index ??= new LineIndex(this.lines))
    const sizes = texts.map((text) => index.atMost(text))
    const offset = sizes.indexOf(sizes.reduce((least, size) => Math.min(least, size), Infinity))
    if (offset < 0) return []
    this.spend(sizes[offset] ?? 0)
    return index
      .candidates(texts[offset] ?? '')
      .map((line) => line - offset)
      .filter((at) => this.holds(texts, at))
  }

  /** Keeps all searching linear in the file's size, however much the file and the reply repeat themselves. */
  spend(comparisons: number): void {
    this.comparisonsLeft -= comparisons
    if (this.comparisonsLeft >= 0) return
    throw new Refusal(
      'too-large',
      'The old text is made of lines that occur all over the file. Quote a line that occurs once, or send fewer edits at a time.',
    )
  }
}

/** Only spaces and tabs are indent: any other white space before the text is content. */
function core(line: string): string {
  return withoutTrailingSpace(line.replace(/^\uFEFF?[ \t]*/, ''))
}
