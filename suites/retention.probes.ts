import { experiment } from 'intentbench'
import {
  drawBattery,
  editFormats,
  functionCallProbes,
  planningProbes,
  probeExperiment,
  retentionOptionsSchema,
  strictFormatExperiment,
} from '../bench/edits/index.js'
import { suiteOptions } from '../bench/experiment/index.js'

// Did tuning teach the format, and cost nothing else? Only `intentbench retention` runs this file.
const { format: trained, margin, ...models } = suiteOptions(retentionOptionsSchema)
const mustHold = { maxRegression: margin }

// The whole pool, since 20 tasks can seldom rule out a regression.
const battery = await drawBattery(Infinity)

for (const format of editFormats) {
  const gates = format === trained ? { requireBetter: true } : mustHold
  experiment(`retention:${format}`, { ...strictFormatExperiment(battery, format, models), gates, repeats: 3 })
}
experiment('retention:function-calling', {
  ...probeExperiment(functionCallProbes(), models),
  gates: mustHold,
  repeats: 3,
})
experiment('retention:planning', { ...probeExperiment(planningProbes(), models), gates: mustHold, repeats: 3 })
