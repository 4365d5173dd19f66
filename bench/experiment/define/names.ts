import { InputError } from '../../files/index.js'

/** Refuses names that a JavaScript object would reorder or swallow, since the first arm is the baseline. */
export function requireOrderableNames(arms: unknown, where: string, { ordered }: { ordered: boolean }): void {
  const names = typeof arms === 'object' && arms !== null ? Object.keys(arms) : []
  for (const name of names) requireUsableName(name, where)
  const numeric = names.find((name) => /^(?:0|[1-9]\d{0,8})$/.test(name))
  if (numeric === undefined || ordered || names.length < 2) return
  throw new InputError(
    `${where}: JavaScript moves the key ${numeric} to the front, which may change the baseline. Give the arm a name such as v${numeric}.`,
  )
}

export function requireUsableName(name: string, where: string): void {
  if (name === '__proto__' || name === 'constructor')
    throw new InputError(`${where}: an arm cannot be named ${name}. Choose another name.`)
}

/** The records of two experiments with one name would be pooled. */
export function requireDistinctNames(experiments: readonly string[]): void {
  const twice = experiments.find((name, index) => experiments.indexOf(name) < index)
  if (twice !== undefined) throw new InputError(`Two experiments are named ${twice}. Give each its own name.`)
}
