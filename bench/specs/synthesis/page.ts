import type { Clause } from '../evaluator/reference.js'
import type { Worded, WordedSection } from './wording.js'

/** A style of prose spec. */
export interface Layout {
  extension: string
  /** Sentences of the front matter that are no requirements. */
  boilerplate: string[]
  open: (page: Page) => void
  section: (page: Page, section: WordedSection, number: number) => void
}

interface Flow {
  /** Before the first line, such as a bullet. Later lines are indented as far. */
  prefix?: string
  width?: number
  /** Rewrites a requirement as it is printed, such as with emphasis. */
  dress?: (text: string) => string
}

const PAGE_LENGTH = 17

/** Collects a prose spec line by line, and notes where each requirement lands. */
export class Page {
  readonly lines: string[] = []
  readonly clauses: Clause[] = []
  readonly #paginated: boolean
  #section = ''
  #written = 0

  constructor(paginated: boolean) {
    this.#paginated = paginated
  }

  add(...lines: string[]): void {
    for (const line of lines) {
      this.lines.push(line)
      this.#written += 1
      if (this.#paginated && this.#written % PAGE_LENGTH === 0) this.#turnPage()
    }
  }

  heading(line: string, title: string): void {
    this.#section = title.toLowerCase()
    this.add(line, '')
  }

  /** Writes sentences as one wrapped paragraph. */
  flow(sentences: readonly (Worded | string)[], { prefix = '', width = Infinity, dress }: Flow = {}): void {
    let line = prefix
    for (const sentence of sentences) {
      const text = typeof sentence === 'string' ? sentence : (dress?.(sentence.text) ?? sentence.text)
      for (const [index, word] of text.split(' ').entries()) {
        if (line.length > prefix.length && line.length + word.length >= width) {
          this.add(line)
          line = ' '.repeat(prefix.length)
        }
        line += line.length > prefix.length ? ` ${word}` : word
        if (index > 0 || typeof sentence === 'string') continue
        this.clauses.push({ ...sentence, ptr: `/${this.#section}`, line: this.lines.length + 1 })
      }
    }
    if (sentences.length > 0) this.add(line)
  }

  #turnPage(): void {
    const footer = `${'Example'.padEnd(30)}${'Informational'.padEnd(34)}[Page ${this.#written / PAGE_LENGTH}]`
    this.lines.push('', '', footer, '\f', `${'RFC 0000'.padEnd(28)}${'Parcel Protocol'.padEnd(34)}March 2020`, '', '')
  }
}
