import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { storing } from '../../files/index.js'

const TURN = '.turn'
const POLL_MS = 50

/** Waits until no other worker of this run holds the folder's turn, and returns what ends it. */
export async function takeTurn(folder: string): Promise<() => void> {
  const path = join(folder, TURN)
  // A recursive mkdir returns a path only to the caller that made the folder.
  storing(folder, () => mkdirSync(folder, { recursive: true }))
  while (storing(path, () => mkdirSync(path, { recursive: true })) === undefined) await setTimeout(POLL_MS)
  return () => endTurn(folder)
}

/** A new run calls this too, for the turn that a killed one held. */
export function endTurn(folder: string): void {
  rmSync(join(folder, TURN), { recursive: true, force: true })
}
