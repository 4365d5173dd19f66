import { loadConfig } from '../config/index.js'
import { InputError } from '../files/index.js'
import {
  bundledBench,
  chooseTasks,
  exportTasks,
  loadTasks,
  type ExportedTask,
  type SkippedEntry,
} from '../tasks/index.js'
import {
  configOption,
  examples,
  exitCodes,
  finish,
  print,
  printJson,
  tell,
  type DefineCommand,
} from '../terminal/index.js'
import { count, shellQuote } from '../text/index.js'
import { sandboxOverride } from '../workspace/index.js'
import { tagOption, taskOption, tasksOption } from './task-options.js'

export const define: DefineCommand = (command) => {
  command
    .addOption(tasksOption)
    .addOption(taskOption)
    .addOption(tagOption)
    .option('--out <DIR>', 'gets a Harbor task for each', 'harbor-tasks')
    .option('--image <NAME>', "the image to start from, for tasks that name none (default: by the checks' programs)")
    .option('--install <COMMAND>', "installs dependencies in the image (default: the task's, else by its manifests)")
    .addOption(sandboxOverride('setup commands'))
    .addOption(configOption())
    .option('--json', 'print {tasks: [{id, folder, notes}], skipped: [{id, reason}]}')
    .addHelpText('after', examples('intentbench export --tasks benchmark --image python:3.11 --out harbor-tasks'))
    .action(async (flags) => {
      const { tasks: folder = bundledBench, sandbox } = { ...(await loadConfig(flags.config)), ...flags }
      if (flags.image !== undefined && !/^\w[\w./:@-]*$/.test(flags.image))
        throw new InputError('--image: expected the name of an image, such as python:3.12.')
      const said = new Set<string>()
      const onEntry = (outcome: ExportedTask | SkippedEntry): void => {
        if ('reason' in outcome) return tell(`SKIPPED  ${outcome.id}: ${outcome.reason}`)
        tell([`exported ${outcome.id}`, ...outcome.notes.filter((note) => !said.has(note))].join('\n         '))
        for (const note of outcome.notes) said.add(note)
      }
      const exported = await exportTasks(chooseTasks(loadTasks(folder), flags), { ...flags, sandbox, onEntry })
      const tally = `Exported ${count(exported.tasks.length, 'task')} into ${flags.out}, and skipped ${exported.skipped.length}.`
      const next = `Each note is shown once. Next, see that their references pass there: harbor run --path ${shellQuote(flags.out)} --agent oracle`
      if (flags.json) printJson({ schemaVersion: 1, ...exported })
      else print(exported.tasks.length > 0 ? `${tally}\n${next}` : tally)
      finish(exported.tasks.length > 0 ? exitCodes.done : exitCodes.incomplete)
    })
}
