import { readFileSync } from 'node:fs'
import { attempt, codeOf } from '../../files/index.js'

interface ProcessState {
  /** It has ended, and its parent has not yet asked how. */
  zombie: boolean
  parent: number
  /** When it started, which tells it from an earlier process with the same id. */
  born: string | undefined
}

/** Linux only. */
export function processState(pid: number): ProcessState | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ')
  return fields && { zombie: fields[0] === 'Z', parent: Number(fields[1]), born: fields[19] }
}

/** With `born`, a later process that has the same id does not count. */
export function isAlive(pid: number, born?: string): boolean {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return false
  }
  const state = processState(pid)
  return !state || (!state.zombie && state.born === (born ?? state.born))
}
