import { expect } from 'vitest'
import type { Plan } from '../plan/plan.js'
import { runSettings } from './context.js'
import type { Experiment, Task } from './definition.js'
import { sourcesOf } from './sources.js'
import { registerStandalone } from './standalone.js'
import { defineSuite, type Suite } from './suite.js'

let collecting: { file: string; suites: Suite[] } | undefined

/** Declares tasks × arms × repeats. Each trial becomes a concurrent vitest test, and each gate a test after them. */
export function experiment<T extends Task, Output, Context = void>(
  name: string,
  definition: Experiment<T, Output, Context>,
): void {
  const settings = runSettings()
  const defined = defineSuite(name, definition, settings)
  const file = collecting?.file ?? expect.getState().testPath
  const suiteRepeats =
    settings.repeats === undefined && !definition.deterministic ? (definition.repeats ?? 1) : undefined
  const withOrigin = (plan: Plan): Plan => ({
    ...plan,
    suiteRepeats,
    sources: file ? sourcesOf(file, plan) : undefined,
  })
  const suite = { ...defined, plan: () => withOrigin(defined.plan()) }
  if (collecting) collecting.suites.push(suite)
  else registerStandalone(suite, settings)
}

/** Gathers the experiments that `load` declares without registering them: the command line chooses their trials. */
export async function collectSuites(file: string, load: () => Promise<unknown>): Promise<Suite[]> {
  const suites: Suite[] = []
  collecting = { file, suites }
  await load().finally(() => (collecting = undefined))
  return suites
}
