import { statfsSync } from 'node:fs'
import { totalmem } from 'node:os'
import { attempt, MEBIBYTE, textIn } from '../../files/index.js'
import { sum } from '../../stats/index.js'
import { descendantsOf } from './kill.js'
import { DiskUse } from './room.js'

/** For a command and all that it starts, together. */
export interface Limits {
  memoryBytes: number
  processes: number
  /** What it may add to its writable folders. */
  diskBytes: number
}

export interface Watched {
  leader: number
  /** Where it can write on disk. */
  folders: readonly string[]
  /** Its own mounts that are held in memory, by their paths inside. */
  inMemory: readonly string[]
}

const LOOK_EVERY_MS = 500

/** Wide enough that only a runaway meets them. */
function defaultLimits(): Limits {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity)
  return { memoryBytes: 0.75 * memory, processes: 2048, diskBytes: 32 * 1024 * MEBIBYTE }
}

/**
 * Calls `onExceeded` when a command passes a limit. The returned function ends the watch.
 * The kernel's own limits would not do: they count one process or all of a user's, and spare root.
 */
export function watchLimits(watched: Watched, given: Partial<Limits>, onExceeded: (what: string) => void): () => void {
  const disk = new DiskUse(watched.folders)
  const timer = setInterval(() => {
    const { memoryBytes, processes, diskBytes } = { ...defaultLimits(), ...given }
    const pids = descendantsOf(watched.leader)
    const mounted = sum(watched.inMemory.map((at) => usedAt(`/proc/${pids.at(-1)}/root${at}`)))
    // Each cheap figure counts too much: pages that are shared, and what others wrote.
    const overMemory = (file: string, field: string): boolean =>
      mounted + sum(pids.map((pid) => bytesIn(`/proc/${pid}/${file}`, field))) > memoryBytes
    const shrank = disk.roomAtStart.bytes - disk.room().bytes > diskBytes
    if (pids.length > processes) onExceeded(`${processes} processes`)
    else if (overMemory('status', 'VmRSS') && overMemory('smaps_rollup', 'Pss'))
      onExceeded(`${inMebibytes(memoryBytes)} of memory`)
    else if (shrank && disk.written().bytes > diskBytes) onExceeded(`${inMebibytes(diskBytes)} of disk`)
  }, LOOK_EVERY_MS)
  return () => clearInterval(timer)
}

function bytesIn(file: string, field: string): number {
  const text = textIn(file)
  return 1024 * Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(text)?.[1] ?? 0)
}

function usedAt(folder: string): number {
  const TMPFS = 0x01021994
  const stats = attempt(() => statfsSync(folder))
  return stats?.type === TMPFS ? (stats.blocks - stats.bfree) * stats.bsize : 0
}

function inMebibytes(bytes: number): string {
  return `${Math.round(bytes / MEBIBYTE)} MiB`
}
