import type { Command, Option } from '@commander-js/extra-typings'
import { secretRedactor } from '../text/index.js'
import { examples, finishAtOnce, tell, type DefineCommand } from '../terminal/index.js'
import {
  conclude,
  conductFlags,
  executeRun,
  experimentFlags,
  gateFlags,
  outputFlagsSchema,
  requestFrom,
  unreadFlags,
} from '../runner/index.js'
import { flags as editsFlags } from '../edits/index.js'
import { flags as intentFlags } from '../intent/index.js'
import { flags as specsFlags } from '../specs/index.js'
import { loadConfig } from '../config/index.js'

const suiteFlags = { 'The intent suite:': intentFlags, 'The edits suite:': editsFlags, 'The specs suite:': specsFlags }

export const define: DefineCommand = (command) => {
  const defining = [
    ...experimentFlags(),
    ...Object.entries(suiteFlags).flatMap(([title, flags]) => flags.map((flag) => flag.helpGroup(title))),
  ]
  for (const flag of [...defining, ...conductFlags(), ...gateFlags()]) command.addOption(flag)
  const typed = watchFlags(command, defining)
  command
    .argument('[FILE...]', 'suite files (default: what the config names, else every bundled suite)')
    .addHelpText(
      'after',
      examples(
        'intentbench run --pilot --mock',
        'intentbench run --suite intent --repeats 5 --budget-usd 20',
        'intentbench run prompts.suite.ts --repeats 5 --max-regression 0.1',
      ),
    )
    .action(async (files) => {
      const flags = typedValues(command)
      const output = outputFlagsSchema.parse(flags)
      const named = output.config === undefined ? [] : [`--config=${output.config}`]
      const request = requestFrom(
        files,
        flags,
        await loadConfig(output.config),
        [...typed, ...named].map(secretRedactor()),
      )
      for (const line of unreadFlags(request.selection, flags)) tell(`warning: ${line}`)
      const { gates, mockChosen, shard, out } = request.settings
      await finishAtOnce(
        await executeRun(request, (report) => conclude(report, { ...output, gates, mockChosen, shard, folder: out })),
      )
    })
}

/** Collects these flags as they are parsed, each as one word. */
function watchFlags(command: Command, flags: readonly Option[]): string[] {
  const typed: string[] = []
  for (const flag of flags) {
    command.on(`option:${flag.name()}`, (value?: string) =>
      typed.push(value == null ? `--${flag.name()}` : `--${flag.name()}=${value}`),
    )
  }
  return typed
}

/** Leaves out defaults, such as the `true` behind `--no-judge`, which would otherwise win over the config. */
function typedValues(command: Command): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(command.opts()).filter(([name]) => command.getOptionValueSource(name) !== 'default'),
  )
}
