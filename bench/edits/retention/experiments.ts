import { z } from 'zod'
import { versioned, type Experiment, type Trial } from '../../experiment/index.js'
import type { ChatReply } from '../../model/index.js'
import { editExperiment, type Battery, type EditTrial } from '../battery/experiment.js'
import { mockPassesRaw } from '../battery/mock.js'
import type { EditTask } from '../battery/pool.js'
import { editFormats, type EditFormat } from '../outcome.js'
import type { Probe, Probes } from './probes.js'

export const retentionOptionsSchema = z.object({
  base: z.string().min(1),
  tuned: z.string().min(1),
  /** The format that was trained. */
  format: z.enum(editFormats),
  margin: z.number().min(0).max(1),
})

type Models = Pick<z.infer<typeof retentionOptionsSchema>, 'base' | 'tuned'>

/** Here only a raw pass is a pass: repair would hide both the gain and the loss. */
export function strictFormatExperiment(
  battery: Battery,
  format: EditFormat,
  { base, tuned }: Models,
): Experiment<EditTask, EditTrial, EditTrial> {
  return {
    instrument: 'edits',
    ...editExperiment(battery, { base: { format, model: base }, tuned: { format, model: tuned } }),
    score: versioned('edits raw score 1', (edit) => edit.scoreRaw()),
    mockPasses: (task, { repeat }) => mockPassesRaw(task, repeat),
  }
}

export function probeExperiment<P extends Probe>(probes: Probes<P>, { base, tuned }: Models): Experiment<P, ChatReply> {
  const run = versioned('probe arm 1', (probe: P, trial: Trial) => trial.chat({ ...probe.request, seed: trial.seed }))
  return {
    tasks: probes.tasks,
    arms: { base: { run, model: base }, tuned: { run, model: tuned } },
    score: versioned('probe score 1', (reply, probe) => {
      const reason = probes.whyWrong(probe, reply)
      return { passed: reason === undefined, reason }
    }),
    tokensPerTrial: 400,
    mock: (_request, probe) => probes.rightReply(probe),
    mockPasses: () => true,
  }
}
