import { join } from 'node:path'
import { z } from 'zod'
import { readJson } from '../../files/index.js'
import type { IntentTask } from '../format/format.js'
import { bundledBench } from '../format/load.js'
import { baselineSchema, type Baseline } from './targets.js'

export const BUNDLED_BASELINES: string = join(bundledBench, 'baselines.json')

let baselines: Record<string, Baseline> | undefined

/** The bundled tasks are proved before each release, so a mock run need not prove them. `validate` holds this file. */
export function bundledBaseline({ bench, id }: IntentTask): Baseline | undefined {
  if (bench !== bundledBench) return undefined
  baselines ??= readJson(BUNDLED_BASELINES, z.record(z.string(), baselineSchema), { what: 'list of baselines' })
  return baselines[id]
}
