import { codeOf } from '../files/index.js'

/** The result of a system call, or undefined where the system refuses it. Other errors are thrown. */
export function attempt<Result>(call: () => Result): Result | undefined {
  try {
    return call()
  } catch (error) {
    if (codeOf(error) === undefined) throw error
    return undefined
  }
}
