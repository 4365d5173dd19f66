import { inject } from 'vitest'
import type { z } from 'zod'
import { parseValue } from '../../files/index.js'
import { mockForced } from '../../model/index.js'
import { settingsSchema, type Settings } from './settings.js'

declare module 'vitest' {
  interface ProvidedContext {
    intentbench?: Settings
  }
}

/** The settings of the run that is loading this suite. Without our reporter or command line, they are the defaults. */
export function runSettings(): Settings {
  const settings = inject('intentbench') ?? settingsSchema.parse({})
  // A project's `env` reaches its workers, where the reporter cannot see it.
  return mockForced() && settings.replay === undefined ? { ...settings, mock: true } : settings
}

/** A suite's own flags and config keys. */
export function suiteOptions<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
  return parseValue(runSettings().options, schema, 'options')
}
