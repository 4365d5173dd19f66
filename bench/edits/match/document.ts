import { Refusal } from '../outcome.js'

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
  private places: Map<string, number | number[]> | undefined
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
  holds(texts: readonly string[], at: number): boolean {
    if (at < 0 || at + texts.length > this.length) return false
    return texts.every((text, offset) => {
      this.spend(1)
      const line = this.lines[at + offset] ?? ''
      return line === text || line.trim() === text.trim()
    })
  }

  /** Every place that `holds` these lines. Only the places of the rarest line are tried. */
  find(texts: readonly string[]): number[] {
    const places = (this.places ??= indexLines(this.lines))
    let rarest: { offset: number; found: readonly number[] } | undefined
    for (const [offset, text] of texts.entries()) {
      const entry = places.get(text.trim()) ?? []
      const found = typeof entry === 'number' ? [entry] : entry
      if (!rarest || found.length < rarest.found.length) rarest = { offset, found }
    }
    const { offset = 0, found = [] } = rarest ?? {}
    return found.map((index) => index - offset).filter((at) => this.holds(texts, at))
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

function indexLines(lines: readonly string[]): Map<string, number | number[]> {
  const places = new Map<string, number | number[]>()
  lines.forEach((line, index) => {
    const key = line.trim()
    const entry = places.get(key)
    if (typeof entry === 'object') entry.push(index)
    else places.set(key, entry === undefined ? index : [entry, index])
  })
  return places
}
