import { Command, CommanderError } from '@commander-js/extra-typings'
import { codeOf, Fault, InputError, messageOf, packageVersion, StorageError } from '../files/index.js'
import { secretRedactor } from '../text/index.js'
import {
  examples,
  exitCodes,
  exitOnInterrupt,
  finish,
  helpStyle,
  pointToHelp,
  refuseEmptyValues,
  tell,
  type ExitCode,
} from '../terminal/index.js'
import { commands, host } from './commands.js'
import { loadDotEnv } from './dotenv.js'

async function main(args: string[]): Promise<void> {
  if (process.platform === 'win32') throw new InputError('Native Windows is not supported. Run intentbench inside WSL.')
  await loadDotEnv()
  const program = new Command('intentbench')
    .description('Paired benchmarks for coding agents, inside vitest.')
    .version(packageVersion)
    .exitOverride()
    .enablePositionalOptions()
    .configureHelp(helpStyle)
    .hook('preAction', (_program, command) => refuseEmptyValues(command))
    .addHelpText('after', examples('intentbench run --pilot --mock', 'intentbench run --help'))
  const called = args[0] === 'help' ? args[1] : args[0]
  for (const { name, group, summary, exitsOnInterrupt, load } of commands) {
    const command = program.command(name).description(summary).helpGroup(group)
    if (name !== called) continue
    await (await load()).define(command, host)
    if (exitsOnInterrupt) exitOnInterrupt()
  }
  program.commandsGroup('Help:').helpCommand('help [COMMAND]', "Show a command's flags and examples")
  pointToHelp(program)
  await program.parseAsync(args, { from: 'user' })
}

function report(error: unknown): ExitCode {
  if (error instanceof CommanderError) return error.exitCode === 0 ? exitCodes.done : exitCodes.badInput
  const expected = error instanceof InputError || error instanceof Fault || error instanceof StorageError
  const unexpected = !expected && error instanceof Error && codeOf(error) === undefined
  tell(secretRedactor()(`error: ${unexpected ? error.stack : messageOf(error)}`))
  if (error instanceof InputError) return exitCodes.badInput
  return error instanceof Fault ? exitCodes.incomplete : exitCodes.internal
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') finish(report(error))
})

await main(process.argv.slice(2)).catch((error: unknown) => finish(report(error)))
