import type { Place } from '../result.js'
import type { Excerpt } from '../strip/strip.js'

/** The real code for the calls that may see it, with one running number across all regions. */
export interface Listing {
  text: string
  /** The place that a range of those numbers stands for; a whole region when the numbers are not the listing's. */
  placeOf: (first: number, last: number) => Place
}

type Shown = Pick<Excerpt, keyof Place | 'code'>

const CONTEXT = ', as context: it counts only as far as the code above uses it or runs inside it'

export function listingOf(excerpts: readonly Shown[], context: readonly Shown[] = []): Listing {
  let next = 1
  const numbered = [...excerpts, ...context].map((excerpt, place) => {
    const from = next
    const lines = excerpt.code.split('\n').map((line, index) => (line.trim() === '' ? '' : `${from + index}| ${line}`))
    next += lines.length
    return {
      ...excerpt,
      from,
      to: next - 1,
      text: [`(${excerpt.file}${place < excerpts.length ? '' : CONTEXT})`, ...lines.filter(Boolean)].join('\n'),
    }
  })
  return {
    text: numbered.map(({ text }) => text).join('\n\n'),
    placeOf: (first, last) => {
      const holder = numbered.find(({ from, to }) => from <= first && first <= to)
      const { file = '', startLine = 1, endLine = 1 } = holder ?? numbered[0] ?? {}
      if (!holder) return { file, startLine, endLine }
      const shift = startLine - holder.from
      return { file, startLine: first + shift, endLine: Math.min(Math.max(first, last) + shift, endLine) }
    },
  }
}
