import type { InstrumentConfig } from '../instrument/index.js'
import { editsOptionsSchema } from './battery/options.js'

const keys = editsOptionsSchema.pick({ models: true, pool: true, draw: true }).shape

export const config: InstrumentConfig<typeof keys> = {
  keys,
  read: ({ pool }, { locate }) => ({ pool: pool && locate(pool) }),
}
