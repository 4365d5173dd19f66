import { Option } from '@commander-js/extra-typings'
import { editFormats } from '../outcome.js'
import { InputError, packagePath } from '../../files/index.js'
import { sandboxOverride } from '../../workspace/index.js'
import type { DefineHostedCommand } from '../../instrument/index.js'
import { configOption, examples, fraction } from '../../terminal/index.js'
import { flags as editsFlags } from './run-flags.js'

/** This command sets the arms, the suites and the models itself. */
const NOT_OFFERED = ['suite', 'full', 'arms', 'model', 'models', 'queue']

const OUT = 'results.retention'

/** The flags of `run` that have a different default here. */
const DESCRIPTIONS: Record<string, string> = {
  repeats: 'trials of each model on each task (default: 3)',
  draw: 'how many edit tasks to draw (default: all)',
  out: `the run's folder (default: ${OUT})`,
}

export const define: DefineHostedCommand = async (command, host) => {
  const { experiment, conduct } = await host.runFlags()
  for (const flag of [...experiment, ...editsFlags, ...conduct]) {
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
    .addOption(sandboxOverride("the models' programs"))
    .addOption(configOption())
    .option('--json', 'print results.json, with the gates')
    .addHelpText('after', examples('intentbench retention my-model my-model-tuned --format udiff --margin 0.05'))
    .action(async (base, tuned, flags) => {
      if (base === tuned)
        throw new InputError(`BASE and TUNED are both ${base}. Name the model before tuning, then the one after.`)
      const file = packagePath('dist', 'suites', 'retention.probes.js')
      // What was configured for other runs would replace this command's own gates, arms and folder.
      await host.run([file], { out: OUT, ...flags, base, tuned }, { ignoredConfigKeys: ['gates', 'arms', 'out'] })
    })
}
