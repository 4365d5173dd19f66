import { Option } from '@commander-js/extra-typings'
import { editFormats } from '../outcome.js'
import { InputError, packagePath } from '../../files/index.js'
import { sandboxModes } from '../../workspace/index.js'
import { examples, finishAtOnce, fraction, type DefineCommand } from '../../terminal/index.js'
import { conclude } from '../../runner/conclude.js'
import { flags as editsFlags } from './run-flags.js'
import { loadConfig } from '../../config/load.js'
import { executeRun } from '../../runner/execute.js'
import { conductFlags, experimentFlags } from '../../runner/flags.js'
import { requestFrom } from '../../runner/request.js'

/** The arms, the suites and the models are this command's to set. */
const NOT_OFFERED = ['suite', 'full', 'arms', 'model', 'models', 'queue']

const OUT = 'results.retention'

/** The flags of `run` whose default is another here. */
const DESCRIPTIONS: Record<string, string> = {
  repeats: 'trials of each model on each task (default: 3)',
  draw: 'how many edit tasks to draw (default: all)',
  out: `the run's folder (default: ${OUT})`,
}

export const define: DefineCommand = (command) => {
  for (const flag of [...experimentFlags(), ...editsFlags, ...conductFlags()]) {
    if (NOT_OFFERED.includes(flag.name())) continue
    command.addOption(Object.assign(flag, { description: DESCRIPTIONS[flag.name()] ?? flag.description }))
  }
  command
    .argument('<BASE>', 'the model before tuning')
    .argument('<TUNED>', 'the model after it, on the same endpoint')
    .addOption(
      new Option('--format <FORMAT>', 'the format that was trained, which must improve')
        .choices(editFormats)
        .default('udiff' as const),
    )
    .option('--margin <M>', 'the drop that must be ruled out in every other skill', fraction, 0.1)
    .addOption(
      new Option('--sandbox <MODE>', "whether the models' code runs in bubblewrap (default: auto)").choices(
        sandboxModes,
      ),
    )
    .option('--config <FILE>', 'the config file')
    .option('--json', 'print results.json, with the gates')
    .addHelpText('after', examples('intentbench retention my-model my-model-tuned --format udiff --margin 0.05'))
    .action(async (base, tuned, flags) => {
      if (base === tuned)
        throw new InputError(`BASE and TUNED are both ${base}. Name the model before tuning, then the one after.`)
      // Gates and arms that were configured for other runs would replace the ones that this command is for.
      const { gates: _gates, arms: _arms, out: _out, ...config } = await loadConfig(flags.config)
      const file = packagePath('dist', 'suites', 'retention.probes.js')
      const request = requestFrom([file], { out: OUT, ...flags, base, tuned }, config, [])
      const { gates, mockChosen, shard, out } = request.settings
      await finishAtOnce(
        await executeRun({ ...request, command: undefined }, (report) =>
          conclude(report, { json: flags.json, gates, mockChosen, shard, folder: out }),
        ),
      )
    })
}
