/** A paragraph, list item, table cell or heading of a prose spec. Code never becomes one. */
export interface ProseUnit {
  /** Without markup, and with the source's line breaks. */
  text: string
  /** The source line of each of its lines. */
  lines: number[]
  /** The headings above it, outermost first. Units of one section share the array. */
  headings: readonly string[]
  /** How many lists it lies in. */
  depth: number
  role: 'paragraph' | 'item' | 'cell' | 'heading'
  /** The first cell of its table row. */
  row?: string
  /** An item's number in an ordered list. */
  ordinal?: number
}

/** Stands for a unit or a heading that is struck through, so that what is under it can be dropped too. */
export const STRUCK = '~~'

// Every requirement under a heading repeats it.
const LONGEST_TITLE = 200

/** Follows a document's headings. The title is left out of the path once a deeper heading opens. */
export class Outline {
  #open: { level: number; title: string }[] = []
  headings: readonly string[] = []

  enter(level: number, title: string): void {
    const above = this.#open.filter((heading) => heading.level < level)
    this.#open = [...above, { level, title: title.slice(0, LONGEST_TITLE) }]
    this.headings = this.#open.filter((heading) => heading.level > 1 || level === 1).map((heading) => heading.title)
  }
}
