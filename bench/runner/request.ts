import { resolve } from 'node:path'
import { z } from 'zod'
import type { ConfiguredFlags } from '../config/index.js'
import { settingsSchema, type Settings } from '../experiment/index.js'
import { parseValue } from '../files/index.js'
import { mockForced } from '../model/index.js'
import { gatesFrom, outputFlagsSchema } from './gate-flags.js'
import { selectSuites, type Selection } from './selection.js'

/** Everything that one run is asked to do. */
export interface RunRequest {
  selection: Selection
  settings: Settings & { out: string }
  /** Whether the seed was given; if not, a resumed or replayed run keeps its own. */
  seedGiven?: boolean
  /** The arguments that define the experiment, kept so that reports can say how to run a trial again. */
  command?: string[]
  resume?: boolean
  fresh?: boolean
  json?: boolean
  junit?: string
  queue?: string
}

const flagsSchema = z.looseObject({
  suite: z.array(z.string()).default([]),
  task: z.array(z.string()).optional(),
  deadline: z.number().optional(),
  resume: z.boolean().optional(),
  fresh: z.boolean().optional(),
  json: z.boolean().optional(),
  queue: z.string().optional(),
})

/** Flags win over the config. `flags` holds only what was typed, and `command` the words that define the experiment. */
export function requestFrom(
  files: string[],
  flags: Record<string, unknown>,
  config: ConfiguredFlags,
  command?: string[],
): RunRequest {
  const { suite, task, deadline, resume, fresh, json, queue, ...typed } = flagsSchema.parse(flags)
  const { files: _files, suite: _suite, ...configured } = config
  const given: Record<string, unknown> = { ...configured, ...typed }
  const mockChosen = given['mock'] === true && given['replay'] === undefined
  const settings = parseValue(
    {
      ...given,
      mock: mockChosen || (mockForced() && given['replay'] === undefined),
      mockChosen,
      taskIds: task,
      stopAt: deadline,
      gates: gatesFrom(flags, config.gates),
      options: Object.fromEntries(Object.entries(given).filter(([key]) => !(key in settingsSchema.shape))),
    },
    settingsSchema,
    'the command line',
  )
  const selection = selectSuites({ files, suites: suite }, flags, config)
  return {
    selection,
    settings: {
      ...settings,
      out: resolve(settings.out ?? 'results'),
      replay: settings.replay && resolve(settings.replay),
    },
    seedGiven: given['seed'] !== undefined,
    command: command && [
      ...selection.files,
      ...selection.suites.map((name) => `--suite=${name}`),
      ...command.filter((word) => !word.startsWith('--suite=')),
    ],
    resume,
    fresh,
    json,
    junit: outputFlagsSchema.parse(flags).junit,
    queue,
  }
}
