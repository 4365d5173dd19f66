import { runSettings } from './context.js'
import type { Experiment, Task } from './definition.js'
import { registerStandalone } from './standalone.js'
import { defineSuite, type Suite } from './suite.js'

let collected: Suite[] | undefined

/** Declares tasks × arms × repeats. Each trial becomes a concurrent vitest test, and each gate a test after them. */
export function experiment<T extends Task, Output, Context = void>(
  name: string,
  definition: Experiment<T, Output, Context>,
): void {
  const suite = defineSuite(name, definition, runSettings())
  if (collected) collected.push(suite)
  else registerStandalone(suite, runSettings())
}

/** Gathers the experiments that `load` declares without registering them: the command line chooses their trials. */
export async function collectSuites(load: () => Promise<unknown>): Promise<Suite[]> {
  const suites: Suite[] = []
  collected = suites
  await load().finally(() => (collected = undefined))
  return suites
}
