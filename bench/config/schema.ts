import { z } from 'zod'
import { sharedSettingsSchema } from '../experiment/index.js'
import type { InstrumentList } from '../instruments.js'

/** The keys that belong to no instrument. */
export const sharedKeys = {
  ...sharedSettingsSchema.shape,
  /** Suite files that a bare `intentbench run` runs. */
  files: z.array(z.string().min(1)).optional(),
  /** Bundled suites that a bare `intentbench run` runs. */
  suite: z.array(z.string().min(1)).optional(),
  concurrency: z.int().min(1).optional(),
  /** Look after each third of the tasks, and stop when the answer is clear or out of reach. */
  stopEarly: z.boolean().optional(),
}

/** The config keys of every instrument in a list, as one type. */
type KeysOf<List> = List extends readonly [infer First, ...infer Rest]
  ? (First extends { config: () => Promise<{ config: { keys: infer Keys } }> } ? Keys : unknown) & KeysOf<Rest>
  : unknown

/** `intentbench.config.ts`. Each key is the flag of the same name, and the flag wins. */
export type Config = z.input<z.ZodObject<typeof sharedKeys & KeysOf<InstrumentList>, z.core.$strict>>

/** Gives a config file its types. */
export function defineConfig(config: Config): Config {
  return config
}
