import type { Command, Option } from '@commander-js/extra-typings'
import { secretRedactor } from '../text/index.js'
import { examples, finishAtOnce, tell } from '../terminal/index.js'
import {
  conductFlags,
  executeRun,
  experimentFlags,
  gateFlags,
  outputFlagsSchema,
  requestFrom,
  unreadFlags,
} from '../runner/index.js'
import { configuredFlags, loadConfig } from '../config/index.js'
import type { DefineHostedCommand } from '../instrument/index.js'
import { instruments } from '../instruments.js'

export const define: DefineHostedCommand = async (command) => {
  const defining = [...experimentFlags(), ...(await suiteFlags())]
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
      const { config } = outputFlagsSchema.parse(flags)
      const named = config === undefined ? [] : [`--config=${config}`]
      await runSuites(files, flags, { typedWords: [...typed, ...named].map(secretRedactor()) })
    })
}

export function sharedRunFlags(): { experiment: Option[]; conduct: Option[] } {
  return { experiment: experimentFlags(), conduct: conductFlags() }
}

interface RunOptions {
  ignoredConfigKeys?: string[]
  /** The typed flags that define the experiment. Without them, reports cannot say how to run a trial again. */
  typedWords?: string[]
}

export async function runSuites(
  files: string[],
  flags: Record<string, unknown>,
  { ignoredConfigKeys = [], typedWords }: RunOptions,
): Promise<never> {
  const named = outputFlagsSchema.parse(flags).config
  const config = Object.entries(await loadConfig(named)).filter(([key]) => !ignoredConfigKeys.includes(key))
  const request = requestFrom(files, flags, await configuredFlags(Object.fromEntries(config), flags), typedWords)
  for (const line of unreadFlags(request.selection, flags)) tell(`warning: ${line}`)
  return finishAtOnce(await executeRun(request))
}

async function suiteFlags(): Promise<Option[]> {
  const groups = instruments.map(async ({ name, suite }) =>
    ((await suite.flags?.())?.flags ?? []).map((flag) => flag.helpGroup(`The ${name} suite:`)),
  )
  return (await Promise.all(groups)).flat()
}

/** The returned list fills as these flags are parsed: `--seed 3` becomes the one word `--seed=3`. */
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
