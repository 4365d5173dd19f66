import { LineIndex } from '../line-index.js'
import { Refusal } from '../outcome.js'
import { withoutTrailingSpace } from '../parse/section.js'
import { TextLines } from '../text-lines.js'

export const BOM = '\uFEFF'

const FREE_COMPARISONS = 5_000_000
const COMPARISONS_PER_LINE = 50

/** A file as lines. Only a line feed ends a line; the CR before it and a leading BOM are kept apart from the text. */
export class Document {
  readonly bom: boolean
  readonly lines: TextLines
  readonly terminated: boolean
  private usualCr: boolean | undefined
  private index: LineIndex | undefined
  private comparisonsLeft: number

  constructor(text: string) {
    this.bom = text.startsWith(BOM)
    this.lines = new TextLines(this.bom ? text.slice(1) : text)
    this.terminated = this.length === 0 || text.endsWith('\n')
    this.comparisonsLeft = FREE_COMPARISONS + COMPARISONS_PER_LINE * this.length
  }

  get length(): number {
    return this.lines.length
  }

  isTerminated(index: number): boolean {
    return this.terminated || index < this.length - 1
  }

  text(index: number): string {
    const line = this.lines.at(index)
    return line.endsWith('\n') ? line.slice(0, line.endsWith('\r\n') ? -2 : -1) : line
  }

  texts(from: number, to: number): string[] {
    const [first, end] = [Math.max(0, from), Math.min(to, this.length)]
    return Array.from({ length: end - first }, (_, offset) => this.text(first + offset))
  }

  /** Whether the line ends in CRLF. A line with no ending would take the file's usual one. */
  cr(index: number): boolean {
    const line = this.lines.at(index)
    return line.endsWith('\n') ? line.endsWith('\r\n') : this.mostlyCr()
  }

  mostlyCr(): boolean {
    if (this.usualCr !== undefined) return this.usualCr
    const ended = this.length - Number(!this.terminated)
    let count = 0
    for (let index = 0; index < ended; index++) count += Number(this.cr(index))
    return (this.usualCr = 2 * count > ended)
  }

  /** Whether these lines stand at `at`, but for the white space around each. */
  private holds(texts: readonly string[], at: number): boolean {
    if (at < 0 || at + texts.length > this.length) return false
    return texts.every((text, offset) => {
      this.spend(1)
      const line = this.text(at + offset)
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
