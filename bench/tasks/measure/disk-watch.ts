import { statfsSync } from 'node:fs'
import { dirname } from 'node:path'
import { Fault, MEBIBYTE } from '../../files/index.js'
import { sum } from '../../stats/index.js'
import { scanTree } from '../../workspace/index.js'

interface Room {
  bytes: number
  entries: number
}

const LOOK_EVERY_MS = 200
/** The kernel stamps files from a coarser clock, which can be this far behind. */
const FILE_CLOCK_LAG_MS = 20
/** With less room than this, writes are failing. */
const FULL: Room = { bytes: MEBIBYTE / 4, entries: 4 }
/** A trial that wrote less than this did not fill a disk, however little room it found. */
const ORDINARY: Room = { bytes: MEBIBYTE, entries: 100 }
/** Trials that run at once can fill a disk together, so a share of the room is enough to be blamed. */
const BLAMED_SHARE = 0.1

/** Sees whether the disk under a copy fills up, and who filled it. It asks the system, since output can be forged. */
export class DiskWatch {
  /** The copy, and the trial's temporary folder beside it. */
  readonly #folder: string
  readonly #started = Date.now() - FILE_CLOCK_LAG_MS
  readonly #roomAtStart: Room
  readonly #timer = setInterval(() => this.#look(), LOOK_EVERY_MS).unref()
  #filledBy: 'trial' | 'others' | undefined

  constructor(copyRoot: string) {
    this.#folder = dirname(copyRoot)
    this.#roomAtStart = roomAt(this.#folder)
  }

  /** Whether the trial filled the disk itself. Throws a `Fault` if it met a disk that something else filled. */
  check(): boolean {
    this.#look()
    if (this.#filledBy !== 'others') return this.#filledBy === 'trial'
    throw new Fault('disk', 'The disk that holds the copies was full during this trial. Free some space or set TMPDIR.')
  }

  stop(): void {
    clearInterval(this.#timer)
  }

  #look(): void {
    if (this.#filledBy) return
    const room = roomAt(this.#folder)
    const lacking = (['bytes', 'entries'] as const).find((kind) => room[kind] < FULL[kind])
    if (!lacking) return
    const written = [...scanTree(this.#folder).values()].filter(({ changedAt }) => changedAt >= this.#started)
    const used = lacking === 'bytes' ? sum(written.map(({ size }) => size)) : written.length
    if (used >= Math.max(ORDINARY[lacking], BLAMED_SHARE * this.#roomAtStart[lacking])) this.#filledBy = 'trial'
    // The trial may have removed its own file before the scan came to it.
    else if (roomAt(this.#folder)[lacking] < FULL[lacking]) this.#filledBy = 'others'
  }
}

/** A file system that states no limit has none. Root may use the reserved blocks. */
function roomAt(folder: string): Room {
  try {
    const { blocks, bfree, bavail, bsize, files, ffree } = statfsSync(folder)
    const free = process.getuid?.() === 0 ? bfree : bavail
    return { bytes: blocks > 0 ? free * bsize : Infinity, entries: files > 0 ? ffree : Infinity }
  } catch {
    return { bytes: Infinity, entries: Infinity }
  }
}
