/**
 * A text's lines, each with its line feed. Only their offsets are kept: with a string for each of a million lines, the
 * garbage collector would make time grow faster than the text.
 */
export class TextLines {
  readonly length: number
  readonly text: string
  /** Where each line starts, and then where the text ends. */
  private readonly starts: Int32Array

  constructor(text: string) {
    let starts = new Int32Array(16)
    let count = 0
    for (let at = 0; at < text.length;) {
      at = text.indexOf('\n', at) + 1 || text.length
      if (++count === starts.length) starts = doubled(starts)
      starts[count] = at
    }
    this.text = text
    this.starts = starts.subarray(0, count + 1)
    this.length = count
  }

  /** Empty outside the text. */
  at(index: number): string {
    return index >= 0 && index < this.length ? this.between(index, index + 1) : ''
  }

  between(from: number, to: number): string {
    return this.text.slice(this.start(from), this.start(to))
  }

  start(index: number): number {
    return this.starts[index] ?? this.text.length
  }

  /** Most lines that differ do so in their length or their last character, which cost no string to compare. */
  equals(index: number, other: TextLines, otherIndex: number): boolean {
    const end = this.start(index + 1)
    const otherEnd = other.start(otherIndex + 1)
    const size = end - this.start(index)
    if (size !== otherEnd - other.start(otherIndex)) return false
    if (size > 1 && this.text.charCodeAt(end - 2) !== other.text.charCodeAt(otherEnd - 2)) return false
    return this.at(index) === other.at(otherIndex)
  }
}

function doubled(values: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * values.length)
  larger.set(values)
  return larger
}
