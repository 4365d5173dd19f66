import { mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { InputError, storing } from '../../files/index.js'
import { fingerprint } from '../../text/index.js'
import { isAlive, processState } from '../../workspace/index.js'

const HEARTBEAT_MS = 5000
const STALE_MS = 30_000
const LOCK_NAME = /^\.lock-(?<host>\w+)-(?<pid>\d+)-(?<born>\d*)$/

/**
 * Claims a folder for this process, and returns what releases it. Each claimant writes its own file and then looks for
 * others, so two can never both win, and a killed run's claim lapses at once.
 */
export function lockFolder(folder: string, shown = folder): () => void {
  const host = fingerprint(hostname())
  const own = `.lock-${host}-${process.pid}-${processState(process.pid)?.born ?? ''}`
  const path = join(folder, own)
  storing(folder, () => {
    mkdirSync(folder, { recursive: true })
    writeFileSync(path, '')
  })
  for (const name of readdirSync(folder)) {
    const claim = name === own ? undefined : LOCK_NAME.exec(name)?.groups
    if (!claim) continue
    if (claim['host'] === host ? isAlive(Number(claim['pid']), claim['born']) : isFresh(join(folder, name))) {
      rmSync(path, { force: true })
      throw new InputError(
        `${shown}: another run (process ${claim['pid']}) is using this folder. Wait for it, or choose another --out.`,
      )
    }
    rmSync(join(folder, name), { force: true })
  }
  const heartbeat = setInterval(() => touch(path), HEARTBEAT_MS).unref()
  return () => {
    clearInterval(heartbeat)
    rmSync(path, { force: true })
  }
}

function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date())
  } catch {
    // The folder is gone or read-only; the next write of a record reports that.
  }
}

/** Another machine's process cannot be asked, so its heartbeat speaks for it. */
function isFresh(path: string): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_MS
}
