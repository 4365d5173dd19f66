import { readFileSync, readlinkSync } from 'node:fs'
import { attempt, namesIn } from '../../files/index.js'
import { processState } from './state.js'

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
  return namesIn('/proc')
    .map(Number)
    .filter((pid) => pid > (wrapped ? 1 : leader))
}

function carries(pid: number, mark: string): boolean {
  return attempt(() => readFileSync(`/proc/${pid}/environ`))?.includes(`${TREE_MARK}=${mark}`) ?? false
}

/** All processes beneath one, parents first. Linux only. */
export function descendantsOf(leader: number): number[] {
  const children = new Map<number, number[]>()
  for (const pid of startedAfter(leader)) {
    const parent = processState(pid)?.parent
    if (parent !== undefined) children.set(parent, [...(children.get(parent) ?? []), pid])
  }
  const found = new Set([leader])
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child)
  return [...found].slice(1)
}

/** The processes whose working folder lies beneath this one. A daemon may have lost its group, parent and mark. Linux only. */
export function workingIn(folder: string): number[] {
  return startedAfter(1).filter((pid) => attempt(() => readlinkSync(`/proc/${pid}/cwd`))?.startsWith(`${folder}/`))
}

/** Kills all beneath a process that adopts orphans. That one is stopped first, so that it outlasts them. */
export function killDescendants(leader: number): void {
  if (!(leader > 1) || !attempt(() => process.kill(leader, 'SIGSTOP'))) return
  const killed = new Set<number>()
  for (
    let left = descendantsOf(leader);
    left.length > 0;
    left = descendantsOf(leader).filter((pid) => !killed.has(pid))
  ) {
    for (const pid of left) {
      attempt(() => process.kill(pid, 'SIGKILL'))
      killed.add(pid)
    }
  }
}
