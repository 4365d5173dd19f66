import { z } from 'zod'
import { sandboxModes } from '../../workspace/index.js'

/** The battery's own flags, which are config keys too. */
export const editsOptionsSchema = z.object({
  /** An experiment for each of these models. */
  models: z.array(z.string().min(1)).optional(),
  /** A private pool: a YAML file, or a folder of them. */
  pool: z.string().min(1).optional(),
  /** How many tasks to draw. */
  draw: z.int().min(1).optional(),
  full: z.boolean().optional(),
  sandbox: z.enum(sandboxModes).default('auto'),
})
