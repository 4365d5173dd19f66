import { closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, writeSync } from 'node:fs'
import { dirname } from 'node:path'
import { storing, tryParseJson } from '../../files/index.js'
import { chunksOf } from './chunks.js'

const CHUNK_BYTES = 1 << 20
const NEWLINE = 0x0a

/** An append-only file of JSON lines. A line is in the file when `append` returns, so a kill cannot lose it. */
export class LineWriter {
  readonly #path: string
  #descriptor: number | undefined
  #failure: unknown

  constructor(path: string) {
    this.#path = path
  }

  append(value: unknown): void {
    // After a failed write the file may end in half a line, which must stay the last.
    if (this.#failure) throw this.#failure
    const bytes = Buffer.from(`${JSON.stringify(value)}\n`)
    try {
      storing(this.#path, () => {
        const descriptor = (this.#descriptor ??= this.#open())
        for (let written = 0; written < bytes.length;) written += writeSync(descriptor, bytes, written)
      })
    } catch (error) {
      this.#failure = error
      throw error
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor)
    this.#descriptor = undefined
  }

  #open(): number {
    mkdirSync(dirname(this.#path), { recursive: true })
    return openSync(this.#path, 'a')
  }
}

export interface Line {
  text: string
  /** Counts from 1. */
  number: number
}

/** Yields the lines of a file of any size, but not a last line that a kill or a full disk tore. */
export function* wholeLines(path: string): Generator<Line> {
  let torn: Line | undefined
  for (const line of rawLines(path)) {
    if (line.text.trim() === '') continue
    if (torn) yield torn
    torn = line
  }
  if (torn && tryParseJson(torn.text) !== undefined) yield torn
}

/** Makes the file end in a whole line, so that more can be appended. */
export function mendLastLine(path: string): void {
  let last: RawLine | undefined
  for (const line of rawLines(path)) if (line.text.trim() !== '') last = line
  if (!last) return
  const { text, start, ended } = last
  storing(path, () => {
    const descriptor = openSync(path, 'r+')
    if (tryParseJson(text) === undefined) ftruncateSync(descriptor, start)
    else if (!ended) writeSync(descriptor, '\n', fstatSync(descriptor).size)
    closeSync(descriptor)
  })
}

interface RawLine extends Line {
  start: number
  ended: boolean
}

function* rawLines(path: string): Generator<RawLine> {
  const decoder = new TextDecoder()
  let rest = Buffer.alloc(0)
  let start = 0
  let number = 1
  for (const chunk of chunksOf(path, CHUNK_BYTES)) {
    rest = Buffer.concat([rest, chunk])
    for (let end; (end = rest.indexOf(NEWLINE)) >= 0; rest = rest.subarray(end + 1)) {
      yield { text: decoder.decode(rest.subarray(0, end)), number: number++, start, ended: true }
      start += end + 1
    }
  }
  yield { text: decoder.decode(rest), number, start, ended: false }
}
