import { z } from 'zod'
import { editsOptionsSchema } from '../edits/index.js'
import { sharedSettingsSchema } from '../experiment/index.js'
import { intentOptionsSchema } from '../intent/index.js'

const { arm, sandbox, agentEnv, agentMount, ignore, maxTurns, commandTimeout, ...intentKeys } =
  intentOptionsSchema.shape
const { name: _name, ...armKeys } = arm.unwrap().element.shape

/** `intentbench.config.ts`. Each key is the flag of the same name, and the flag wins. */
export const configSchema = z.strictObject({
  ...sharedSettingsSchema.shape,
  ...intentKeys,
  sandbox: sandbox.unwrap().optional(),
  agentEnv: agentEnv.unwrap().optional(),
  agentMount: agentMount.unwrap().optional(),
  ignore: ignore.unwrap().optional(),
  maxTurns: maxTurns.unwrap().optional(),
  commandTimeout: commandTimeout.unwrap().optional(),
  /** Suite files that a bare `intentbench run` runs. */
  files: z.array(z.string().min(1)).optional(),
  /** Bundled suites that a bare `intentbench run` runs. */
  suite: z.array(z.string().min(1)).optional(),
  /** Names select arms. A map defines the intent suite's arms, the first as the baseline. */
  arms: z.union([z.array(z.string()), z.record(z.string(), z.strictObject(armKeys))]).optional(),
  concurrency: z.int().min(1).optional(),
  budgetUsd: z.number().positive().optional(),
  budgetTokens: z.number().positive().optional(),
  ...editsOptionsSchema.pick({ models: true, pool: true, draw: true }).shape,
})

export type Config = z.input<typeof configSchema>

/** Gives a config file its types. */
export function defineConfig(config: Config): Config {
  return config
}
