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
  type DefineCommand,
  type ExitCode,
} from '../terminal/index.js'
import { loadDotEnv } from './dotenv.js'

/** Each command lives in the file of its name, which is loaded only when it is called. */
const groups: Record<string, Record<string, string>> = {
  'Experiments:': {
    init: 'Write a config, a task and a suite to start from',
    run: 'Run suite files, or the bundled suites',
    analyze: 'Render the reports of finished runs again',
    compare: 'Pair two runs, arm by arm',
    worker: 'Take shards of a run from a queue',
  },
  'Coding tasks:': {
    validate: 'Check that tasks can tell a right change from a wrong one',
    mine: "Make tasks from a repository's history",
    import: 'Make tasks from Aider exercises or SWE-bench instances',
  },
  'Diff repair:': {
    apply: "Apply a model's edit reply to a tree",
    scorecard: 'Render the edit-format scorecard from its evidence',
    dataset: "Make training data from a run's edit failures",
    retention: 'Gate a tuned model against its base',
  },
  'Requirements and specs:': {
    audit: 'Audit EARS requirements against their code',
    checklist: 'Turn a spec into a checklist',
    fuzz: 'Test a spec engine on generated specs',
    learn: "Turn a spec engine's gaps into tests and prompts",
  },
  'Refactors:': {
    simplify: 'Evaluate a refactor against its baseline',
  },
}

const folders: Record<string, string> = Object.fromEntries(
  Object.entries({
    edits: ['apply', 'scorecard', 'dataset', 'retention'],
    audit: ['audit'],
    specs: ['checklist', 'fuzz', 'learn'],
    simplify: ['simplify'],
  }).flatMap(([folder, names]) => names.map((name) => [name, `../${folder}/commands`])),
)

/** These wait on child processes or a model, and have no Ctrl-C of their own. */
const WAITING = new Set(['validate', 'mine', 'import', 'dataset', 'simplify'])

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
  const commands = Object.entries(groups).flatMap(([group, summaries]) =>
    Object.entries(summaries).map(([name, summary]) => program.command(name).description(summary).helpGroup(group)),
  )
  program.commandsGroup('Help:').helpCommand('help [COMMAND]', "Show a command's flags and examples")
  const called = commands.find((command) => command.name() === (args[0] === 'help' ? args[1] : args[0]))
  if (called) {
    const { define }: { define: DefineCommand } = await import(`${folders[called.name()] ?? '.'}/${called.name()}.js`)
    define(called)
    if (WAITING.has(called.name())) exitOnInterrupt()
  }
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
