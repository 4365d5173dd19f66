import { readdirSync, readFileSync } from 'node:fs'
import { attempt } from '../attempt.js'

/** Set to a random value for each unconfined command, and inherited by all that it starts. */
export const TREE_MARK = 'INTENTBENCH_PROCESS_TREE'

const MOST_SWEEPS = 10

/** Kills a process group and, on Linux, the processes that left the group but still carry its mark. */
export function killTree(leader: number, mark?: string): void {
  if (!(leader > 1)) return
  attempt(() => process.kill(-leader, 'SIGKILL'))
  if (mark === undefined || process.platform !== 'linux') return
  const killed = new Set<number>()
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    const strays = startedAfter(leader).filter((pid) => !killed.has(pid) && carries(pid, mark))
    if (strays.length === 0) return
    for (const pid of strays) {
      attempt(() => process.kill(pid, 'SIGKILL'))
      killed.add(pid)
    }
  }
}

function startedAfter(leader: number): number[] {
  const newest = Number(attempt(() => readFileSync('/proc/loadavg', 'utf8'))?.split(' ')[4])
  const wrapped = !(newest >= leader)
  return (attempt(() => readdirSync('/proc')) ?? []).map(Number).filter((pid) => pid > (wrapped ? 1 : leader))
}

function carries(pid: number, mark: string): boolean {
  return attempt(() => readFileSync(`/proc/${pid}/environ`))?.includes(`${TREE_MARK}=${mark}`) ?? false
}
