import { availableParallelism } from 'node:os'
import { parse } from 'node:path'
import pLimit from 'p-limit'
import {
  bundledBench,
  chooseTasks,
  readTaskFolder,
  validateTask,
  warnIfUnconfined,
  type BadTaskFile,
  type IntentTask,
  type MeasureOptions,
  type Validation,
} from '../tasks/index.js'
import { count } from '../text/index.js'
import { agentMountOption, allowHostOption, sandboxOverride } from '../workspace/index.js'
import {
  commaList,
  configOption,
  examples,
  exitCodes,
  finish,
  print,
  printJson,
  repeatable,
  tell,
  wholeNumber,
  type DefineCommand,
  type ExitCode,
} from '../terminal/index.js'
import { loadConfig } from '../config/index.js'
import { tagOption, taskOption, tasksOption } from './task-options.js'

export const define: DefineCommand = (command) => {
  command
    .addOption(tasksOption)
    .addOption(taskOption)
    .addOption(tagOption)
    .addOption(sandboxOverride('checks'))
    .option('--agent-env <NAME>', 'a variable for the checks of tasks that list it; repeatable', commaList)
    .addOption(agentMountOption('checks'))
    .addOption(allowHostOption('checks'))
    .option('--ignore <PATTERN>', 'leave this out of change sets; repeatable', repeatable)
    .option('--concurrency <N>', 'tasks at once', wholeNumber(1), Math.min(4, availableParallelism()))
    .addOption(configOption())
    .option('--json', 'print {tasks: [{id, valid, problems, notes}]}')
    .addHelpText(
      'after',
      examples('intentbench validate --task t02-fix-it', 'intentbench validate --tasks benchmark --json'),
    )
    .action(async (flags) => {
      const {
        tasks: folder = bundledBench,
        sandbox = 'auto',
        agentMount,
        agentEnv,
        allowHost,
        ignore,
      } = { ...(await loadConfig(flags.config)), ...flags }
      const { tasks, bad } = readTaskFolder(folder)
      for (const { problem } of bad) tell(`error: ${problem}`)
      const chosen = chooseTasks(tasks, flags)
      await warnIfUnconfined(sandbox)
      // Beside --json, the same lines are progress.
      const show = flags.json ? tell : print
      const results = bad.map(unloadable)
      for await (const result of validateInOrder(
        chosen,
        { sandbox, agentMount, agentEnv, allowHost, ignore },
        flags.concurrency,
      )) {
        results.push(result)
        show(describe(result))
      }
      if (flags.json) printJson({ tasks: results })
      else print(summarize(results))
      finish(bad.length > 0 ? exitCodes.badInput : exitCodeFor(results))
    })
}

async function* validateInOrder(
  tasks: IntentTask[],
  options: MeasureOptions,
  concurrency: number,
): AsyncGenerator<Validation> {
  const limit = pLimit(concurrency)
  const pending = tasks.map((task) => limit(() => validateTask(task, options)))
  // The first throw ends the command; later ones must not surface as unhandled.
  void Promise.allSettled(pending)
  try {
    yield* pending
  } finally {
    limit.clearQueue()
  }
}

function unloadable({ file, problem }: BadTaskFile): Validation {
  return { id: parse(file).name, valid: false, problems: problem.split('\n'), notes: [] }
}

function describe({ id, valid, problems, notes }: Validation): string {
  const word = valid === null ? 'skipped' : valid ? 'valid' : 'INVALID'
  const lines = [...problems, ...notes.map((note) => `note: ${note}`)]
  return [`${word.padEnd(8)}${id}`, ...lines.map((line) => line.replace(/^/gm, ' '.repeat(10)))].join('\n')
}

function summarize(results: Validation[]): string {
  const having = (valid: boolean | null): number => results.filter((result) => result.valid === valid).length
  return `\n${count(results.length, 'task')}: ${having(true)} valid, ${having(false)} invalid, ${having(null)} skipped.`
}

function exitCodeFor(results: Validation[]): ExitCode {
  if (results.some(({ valid }) => valid === false)) return exitCodes.failed
  return results.some(({ valid }) => valid) ? exitCodes.done : exitCodes.incomplete
}
