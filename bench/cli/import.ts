import { InputError, kindOf } from '../files/index.js'
import {
  describePower,
  EXERCISE_LANGUAGES,
  harborTasksAt,
  importHarbor,
  importPolyglot,
  importSweBench,
  warnIfUnconfined,
  type Imported,
  type ImportedTask,
  type PolyglotOptions,
  type SkippedEntry,
} from '../tasks/index.js'
import { count } from '../text/index.js'
import { agentMountOption, sandboxOption } from '../workspace/index.js'
import {
  commaList,
  examples,
  exitCodes,
  finish,
  positiveNumber,
  print,
  printJson,
  tell,
  wholeNumber,
  type DefineCommand,
} from '../terminal/index.js'
import { flagsToUse, type Gathered } from './next-step.js'

const LANGUAGES = Object.keys(EXERCISE_LANGUAGES)

export const define: DefineCommand = (command) => {
  command
    .argument(
      '<SOURCE>',
      "a folder of Harbor tasks or Aider's polyglot exercises, or a JSONL file of SWE-bench instances",
    )
    .option('--out <DIR>', 'the benchmark folder; tasks go to DIR/tasks', 'benchmark')
    .option('--language <NAMES>', `exercises only in these: ${LANGUAGES.join(', ')}`, commaList)
    .option('--repo <DIR>', "a local clone that holds the instances' base commits")
    .option('--test <COMMAND>', 'runs the tests; {junit} stands for a JUnit report, {tests} for the test files')
    .option('--install <COMMAND>', 'installs dependencies, once for each set of manifests')
    .option('--limit <N>', 'stop after this many tasks', wholeNumber(1))
    .option('--timeout <SECONDS>', 'for one run of the tests', positiveNumber, 600)
    .addOption(sandboxOption('tests'))
    .addOption(agentMountOption('tests'))
    .option('--json', 'print {tasks: [{id, existing, notes}], skipped: [{id, reason}]}')
    .addHelpText(
      'after',
      examples(
        'intentbench import ../terminal-bench --out terminal',
        'intentbench import ../polyglot-benchmark --language javascript --out polyglot',
        'intentbench import instances.jsonl --repo ../flask --out swe',
      ),
    )
    .action(async (source, options) => {
      const languages = options.language?.map((name) => name.toLowerCase())
      await warnIfUnconfined(options.sandbox)
      const imported = await importFrom(source, {
        ...options,
        languages,
        onEntry: (outcome) => tell(describe(outcome)),
      })
      if (options.json) printJson({ schemaVersion: 1, ...imported })
      else print(summarize(imported, options))
      finish(imported.tasks.length > 0 ? exitCodes.done : exitCodes.incomplete)
    })
}

function importFrom(source: string, options: PolyglotOptions & { repo?: string | undefined }): Promise<Imported> {
  const { repo, languages } = options
  const kind = kindOf(source)
  if (kind === undefined) throw new InputError(`${source}: there is no such file or folder. Check the path.`)
  if (harborTasksAt(source).length > 0) {
    const unused = Object.entries({ repo, language: languages, test: options.test, install: options.install })
    const flag = unused.find(([, value]) => value !== undefined)?.[0]
    if (flag === undefined) return importHarbor(source, options)
    throw new InputError(`${source}: Harbor tasks bring their own files, image and tests. Leave out --${flag}.`)
  }
  if (kind === 'file') {
    if (languages) throw new InputError(`${source}: --language is for a folder of exercises. Leave it out.`)
    if (repo !== undefined) return importSweBench(source, { ...options, repo })
    throw new InputError(`${source}: SWE-bench instances need a clone of their repository. Name it with --repo DIR.`)
  }
  if (repo !== undefined) throw new InputError(`${source}: --repo is for a file of SWE-bench instances. Name the file.`)
  const unknown = languages?.find((name) => !LANGUAGES.includes(name))
  if (unknown !== undefined) throw new InputError(`--language: "${unknown}" is none of ${LANGUAGES.join(', ')}.`)
  return importPolyglot(source, options)
}

function describe(outcome: ImportedTask | SkippedEntry): string {
  if ('reason' in outcome) return `SKIPPED  ${outcome.id}: ${outcome.reason}`
  return [`${outcome.existing ? 'there   ' : 'imported'} ${outcome.id}`, ...outcome.notes].join('\n         ')
}

function summarize({ tasks, skipped }: Imported, options: Gathered): string {
  const tally = `Imported ${count(tasks.length, 'task')} into ${options.out}/tasks, and skipped ${skipped.length}.`
  if (tasks.length === 0) return tally
  return `${tally}\n${describePower(tasks.length)}\nNext, see which are valid here: intentbench validate ${flagsToUse(options)}`
}
