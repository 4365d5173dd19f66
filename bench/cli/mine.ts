import { Option } from '@commander-js/extra-typings'
import { InputError } from '../files/index.js'
import type { DefineHostedCommand } from '../instrument/index.js'
import {
  CANNOT_HIDE,
  describePower,
  FAILS_AFTER,
  NO_EXAMPLE,
  NO_REPORT,
  mineTasks,
  PASSES_BEFORE,
  plantTasks,
  powerOf,
  warnIfUnconfined,
  type DroppedCommit,
  type HeadRun,
  type KeptCommit,
  type Mined,
  type Planted,
} from '../tasks/index.js'
import { budgetOption, withMeter, yesOption } from '../model/index.js'
import { count, groupBy, listSome, oneLine } from '../text/index.js'
import { agentMountOption, allowHostOption, sandboxOption } from '../workspace/index.js'
import {
  commaList,
  examples,
  exitCodes,
  positiveNumber,
  print,
  printJson,
  repeatable,
  tell,
  wholeNumber,
} from '../terminal/index.js'
import { flagsToUse, type Gathered } from './next-step.js'

/** A rough figure for rewording one task. */
const TOKENS_PER_TASK = { prompt: 4000, completion: 500 }

const DEFAULT_SIZES = { bug: 2, rebuild: 3 }
const QUIET_MS = 15_000

const STOPS: Record<(Mined | Planted)['stoppedBy'], string> = {
  'no-more-code': 'That is all that this code gives at this --size.',
  limit: 'Raise --limit for more; the tasks that are there are kept.',
  budget: 'Run it again for more; the tasks that are there are kept.',
  'max-commits': 'Raise --max-commits to look further back.',
  'shallow-clone':
    'This clone is shallow. For older commits, run `git fetch --unshallow` in it (in CI, `fetch-depth: 0`).',
  'first-commit': 'That is the whole history.',
}

/** What to try when this reason drops far more commits or tries than are kept. */
const CURES = new Map([
  [FAILS_AFTER, 'Old commits may need their own dependencies (--install), or a --test that leaves out linters.'],
  [NO_REPORT, 'End --test in go test, cargo test, cargo nextest run, mvn or gradle, or send its report to {junit}.'],
  [
    NO_EXAMPLE,
    'A report needs a short test that holds its own inputs, with no table or snapshot. Try --kind rebuild or --kind history.',
  ],
  [CANNOT_HIDE, 'Its title was not found in the test files, as when a helper makes the groups. Try --kind history.'],
  [PASSES_BEFORE, 'Check that --test runs the tests that those commits change, and fails when one fails.'],
])

export const define: DefineHostedCommand = (command, host) => {
  command
    .addOption(
      new Option('--kind <KIND>', "past commits, faults planted in today's code, or functions removed from it")
        .choices(['history', 'bug', 'rebuild'] as const)
        .default('history' as const),
    )
    .option('--size <N>', 'the faults or functions in a task (default: 2 for bug, 3 for rebuild)', wholeNumber(1))
    .option('--seed <N>', 'fixes the set of bug or rebuild tasks (default: 1)', wholeNumber(0))
    .option('--repo <DIR>', 'a local clone, which is only read', '.')
    .requiredOption(
      '--test <COMMAND>',
      'runs the tests; {junit} stands for a JUnit report, {tests} for the changed test files',
    )
    .option('--install <COMMAND>', "installs dependencies, once (default: use the clone's own)")
    .option('--service <COMMAND>', 'starts a server that the tests need, again for each run; repeatable', repeatable)
    .option('--ready <COMMAND>', 'exits 0 once that service is up; one for each --service, in order', repeatable)
    .option('--include <PATTERN>', 'what copies get although it would be left out; repeatable', repeatable)
    .option('--limit <N>', 'how many tasks to keep', wholeNumber(1), 30)
    .option('--max-commits <N>', 'how far back to look', wholeNumber(1), 1000)
    .option('--out <DIR>', 'the benchmark folder; tasks go to DIR/tasks', 'benchmark')
    .option('--timeout <SECONDS>', 'for one run of the tests', positiveNumber, 600)
    .option('--network', 'the tests need the network')
    .addOption(allowHostOption('tests'))
    .addOption(sandboxOption('tests'))
    .addOption(agentMountOption('tests'))
    .option('--agent-env <NAME>', 'an environment variable that tests get; repeatable', commaList)
    .option(
      '--pull-requests <FILE>',
      'the JSON of `gh pr list` or `gh issue list`, for the requests; repeatable',
      repeatable,
    )
    .option('--no-revert-hunks', 'do not test whether the tests notice each hunk of a commit')
    .option('--reword', "have a model write a vague request, the user's answer and a rubric")
    .option('--model <MODEL>', 'the model for that; implies --reword')
    .addOption(budgetOption)
    .addOption(yesOption)
    .option('--verbose', 'print a line for all that is dropped')
    .option('--json', 'print {head, tasks, dropped, stoppedBy, power}')
    .addHelpText(
      'after',
      examples(
        "intentbench mine --kind bug --test 'npx vitest run' --limit 100",
        "intentbench mine --repo ../cookie --install 'npm ci' --test 'npx vitest run' --limit 8 --out mined",
        "intentbench mine --test 'python3 -m pytest --junitxml={junit}' --reword",
      ),
    )
    .action((options) =>
      withMeter(options, host.config, async (meter) => {
        const { kind } = options
        refuseFlagsOfOtherKinds(options)
        if (options.agentEnv?.some((name) => !/^\w+$/.test(name)))
          throw new InputError('--agent-env takes the name of a variable, with no value. Export it first.')
        if (options.ready && options.ready.length !== options.service?.length)
          throw new InputError('--ready goes with --service. Give one for each service, in the same order, or none.')
        const model =
          options.reword || options.model ? await meter.connect({ mock: false, model: options.model }) : undefined
        const most = Math.min(options.limit, options.maxCommits)
        await model?.approve({ prompt: most * TOKENS_PER_TASK.prompt, completion: most * TOKENS_PER_TASK.completion })
        await warnIfUnconfined(options.sandbox)
        tell(`Trying the tests at HEAD${options.install ? ', after installing' : ''}…`)
        const progress = new MiningProgress(options)
        const shared = {
          ...options,
          services: options.service?.map((run, index) => ({ run, ready: options.ready?.[index] })),
          signal: meter.signal,
          onHead: (head: HeadRun) => tell(describeHead(head, options.test)),
        }
        const mined =
          kind === 'history'
            ? await mineTasks({
                ...shared,
                model,
                onCommit: (outcome) => progress.add(outcome, describeCommit(outcome)),
              })
            : await plantTasks({
                ...shared,
                kind,
                size: options.size ?? DEFAULT_SIZES[kind],
                seed: options.seed ?? 1,
                onTry: (outcome) => progress.add(outcome, describeTry(outcome)),
              })
        if (options.json) printJson({ schemaVersion: 1, ...mined, power: powerOf(mined.tasks.length) })
        else print(summarize(mined, options))
        return mined.tasks.length > 0 ? exitCodes.done : exitCodes.incomplete
      }),
    )
}

function refuseFlagsOfOtherKinds({ kind, ...given }: { kind: string } & Record<string, unknown>): void {
  const foreign = kind === 'history' ? { size: '--size', seed: '--seed' } : HISTORY_FLAGS
  const [, flag] = Object.entries(foreign).find(([key]) => given[key] !== undefined) ?? []
  if (flag) throw new InputError(`${flag} does nothing with --kind ${kind}. Remove it, or choose another --kind.`)
}

const HISTORY_FLAGS = { reword: '--reword', model: '--model', pullRequests: '--pull-requests' }

/** A line for each task, and now and then one to show that the search goes on. */
class MiningProgress {
  readonly #options: { limit: number; verbose?: boolean | undefined }
  #kept = 0
  #dropped = 0
  #spokeAt = Date.now()

  constructor(options: { limit: number; verbose?: boolean | undefined }) {
    this.#options = options
  }

  add(outcome: object, line: string): void {
    const { limit, verbose } = this.#options
    const isKept = !('reason' in outcome)
    if (isKept) this.#kept++
    else this.#dropped++
    if (!isKept && !verbose && Date.now() - this.#spokeAt < QUIET_MS) return
    tell(`[${this.#kept}/${limit}] ${isKept || verbose ? line : `${this.#dropped} dropped so far…`}`)
    this.#spokeAt = Date.now()
  }
}

function describeTry(outcome: Planted['tasks' | 'dropped'][number]): string {
  if ('reason' in outcome)
    return `dropped: ${outcome.reason}${outcome.detail ? ` (${oneLine(outcome.detail, 200)})` : ''}`
  const state = outcome.fixedTests === null ? 'already there' : `breaks ${count(outcome.fixedTests, 'test')}`
  return `KEPT    ${outcome.id} in ${oneLine(outcome.group)}: ${state}`
}

function describeHead({ line, passing, failing, seconds }: HeadRun, given: string): string {
  const lines = [
    `${passing === null ? 'The command passes' : `${count(passing, 'test')} passed`} in ${seconds.toFixed(1)} s.`,
    line !== given && `To know which tests pass, it runs as \`${line}\`.`,
    failing.length > 0 && `warning: ${count(failing.length, 'test')} failed already: ${listSome(failing, 3)}.`,
    passing === null &&
      'warning: the checks will be exit-code-only, which is weak. Make the command write a JUnit report to {junit}.',
  ]
  return lines.filter(Boolean).join('\n')
}

function describeCommit(outcome: KeptCommit | DroppedCommit): string {
  const commit = `${outcome.commit.slice(0, 8)} ${oneLine(outcome.subject, 60)}`
  if ('reason' in outcome)
    return `dropped ${commit}: ${outcome.reason}${outcome.detail ? ` (${outcome.detail.slice(0, 200)})` : ''}`
  const fixed =
    outcome.fixedTests === null ? 'fails before, passes after' : `fixes ${count(outcome.fixedTests, 'test')}`
  return [`KEPT    ${commit}: ${outcome.existing ? 'already there' : fixed}`, ...outcome.notes].join('\n        ')
}

function summarize(mined: Mined | Planted, options: Gathered): string {
  const { tasks, dropped, stoppedBy } = mined
  const tries =
    'effort' in mined
      ? count(tasks.length + dropped.length, 'try', 'tries')
      : count(tasks.length + dropped.length, 'commit')
  const reasons = [...groupBy(dropped, ({ reason }) => reason)].toSorted(([, a], [, b]) => b.length - a.length)
  const thin = tasks.flatMap((task) => ('thin' in task && task.thin ? task.id : []))
  const lines = [
    `Kept ${count(tasks.length, 'task')} of ${tries}${tasks.length > 0 ? `, in ${options.out}/tasks` : ''}. ${STOPS[stoppedBy]}`,
    ...reasons.map(([reason, commits]) => `${String(commits.length).padStart(6)} dropped: ${reason}`),
    ...reasons.map(([reason, commits]) => commits.length > 2 * tasks.length && CURES.get(reason)),
    thin.length > 0 &&
      `${count(thin.length, 'request')} may be too thin to be fair; read and improve them: ${listSome(thin)}.`,
    'effort' in mined && `It took as many tests as ${mined.effort.suiteRuns.toFixed(1)} runs of the whole suite.`,
    describePower(tasks.length),
    tasks.length > 0 &&
      `Next: intentbench run ${flagsToUse(options)} --repeats 5 --arm plain:agent=codex --arm guided:agent=codex,instructions=AGENTS.md`,
  ]
  return lines.filter(Boolean).join('\n')
}
