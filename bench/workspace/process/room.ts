import { statfsSync } from 'node:fs'
import { attempt } from '../../files/index.js'
import { sum } from '../../stats/index.js'
import { scanTree } from '../copy/tree.js'

export interface Room {
  bytes: number
  entries: number
}

/** The kernel stamps files from a coarser clock, which can be this far behind. */
const FILE_CLOCK_LAG_MS = 20

/** What has been written in some folders since this was made, and how much room their disks have left. */
export class DiskUse {
  readonly roomAtStart: Room
  readonly #folders: readonly string[]
  readonly #started = Date.now() - FILE_CLOCK_LAG_MS

  constructor(folders: readonly string[]) {
    this.#folders = folders
    this.roomAtStart = this.room()
  }

  /** Cheap, but others' writes count too. It is that of the fullest disk. */
  room(): Room {
    const rooms = this.#folders.map(roomAt)
    return {
      bytes: Math.min(...rooms.map(({ bytes }) => bytes)),
      entries: Math.min(...rooms.map(({ entries }) => entries)),
    }
  }

  /** It reads the whole of the folders. */
  written(): Room {
    const fresh = this.#folders
      .flatMap((folder) => [...scanTree(folder).values()])
      .filter(({ changedAt }) => changedAt >= this.#started)
    return { bytes: sum(fresh.map(({ size }) => size)), entries: fresh.length }
  }
}

/** A file system that states no limit has none. Root may use the reserved blocks. */
function roomAt(folder: string): Room {
  const { blocks = 0, bfree = 0, bavail = 0, bsize = 0, files = 0, ffree = 0 } = attempt(() => statfsSync(folder)) ?? {}
  const free = process.getuid?.() === 0 ? bfree : bavail
  return { bytes: blocks > 0 ? free * bsize : Infinity, entries: files > 0 ? ffree : Infinity }
}
