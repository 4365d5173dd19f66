import { experiment } from 'intentbench'
import { drawBattery, editExperiment } from '../bench/edits/index.js'

// Which edit format can a model really write, and how much of its score is owed to repair?
//
// A task is a few files and one or more requests (fixtures/edits/pool). The arms differ only in the format that the
// prompt shows. A trial passes when the edited files behave; `strictPassRaw` also needs every first reply to be strict.
const battery = await drawBattery(20)

for (const model of battery.models ?? [undefined]) {
  experiment(model === undefined ? 'edits' : `edits:${model}`, {
    instrument: 'edits',
    ...editExperiment(battery, {
      'search-replace': { format: 'search-replace', model },
      udiff: { format: 'udiff', model },
      'apply-patch': { format: 'apply-patch', model },
    }),
    model,
    repeats: 3,
  })
}
