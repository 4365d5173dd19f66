import { Option } from '@commander-js/extra-typings'
import type { DefineHostedCommand } from '../instrument/index.js'
import {
  describePower,
  FAILS_AFTER,
  mineTasks,
  PASSES_BEFORE,
  powerOf,
  warnIfUnconfined,
  type DroppedCommit,
  type HeadRun,
  type KeptCommit,
  type Mined,
} from '../tasks/index.js'
import { budgetOption, withMeter, yesOption } from '../model/index.js'
import { count, groupBy, listSome, oneLine } from '../text/index.js'
import { sandboxModes } from '../workspace/index.js'
import {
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

const STOPS: Record<Mined['stoppedBy'], string> = {
  limit: 'Raise --limit for more; the tasks that are there are kept.',
  budget: 'Run it again for more; the tasks that are there are kept.',
  'max-commits': 'Raise --max-commits to look further back.',
  'shallow-clone':
    'This clone is shallow. For older commits, run `git fetch --unshallow` in it (in CI, `fetch-depth: 0`).',
  'first-commit': 'That is the whole history.',
}

/** What to try when this reason drops far more commits than are kept. */
const CURES = new Map([
  [FAILS_AFTER, 'Old commits may need their own dependencies (--install), or a --test that leaves out linters.'],
  [PASSES_BEFORE, 'Check that --test runs the tests that those commits change, and fails when one fails.'],
])

export const define: DefineHostedCommand = (command, host) => {
  command
    .option('--repo <DIR>', 'a local clone, which is only read', '.')
    .requiredOption(
      '--test <COMMAND>',
      'runs the tests; {junit} stands for a JUnit report, {tests} for the changed test files',
    )
    .option('--install <COMMAND>', "installs dependencies, once (default: use the clone's own)")
    .option('--include <PATTERN>', 'what copies get although it would be left out; repeatable', repeatable)
    .option('--limit <N>', 'how many tasks to keep', wholeNumber(1), 30)
    .option('--max-commits <N>', 'how far back to look', wholeNumber(1), 1000)
    .option('--out <DIR>', 'the benchmark folder; tasks go to DIR/tasks', 'benchmark')
    .option('--timeout <SECONDS>', 'for one run of the tests', positiveNumber, 600)
    .option('--network', 'the tests need the network')
    .addOption(new Option('--sandbox <MODE>', 'whether tests run in bubblewrap').choices(sandboxModes).default('auto'))
    .option('--agent-mount <PATH>', 'a path that tests can read in the sandbox; repeatable', repeatable)
    .option('--reword', "have a model write a vague request, the user's answer and a rubric")
    .option('--model <MODEL>', 'the model for that; implies --reword')
    .addOption(budgetOption)
    .addOption(yesOption)
    .option('--json', 'print {head, tasks, dropped, stoppedBy, power}')
    .addHelpText(
      'after',
      examples(
        "intentbench mine --repo ../cookie --install 'npm ci' --test 'npx vitest run' --limit 8 --out mined",
        "intentbench mine --test 'python3 -m pytest --junitxml={junit}' --reword",
      ),
    )
    .action((options) =>
      withMeter(options, host.config, async (meter) => {
        const model =
          options.reword || options.model ? await meter.connect({ mock: false, model: options.model }) : undefined
        const most = Math.min(options.limit, options.maxCommits)
        await model?.approve({ prompt: most * TOKENS_PER_TASK.prompt, completion: most * TOKENS_PER_TASK.completion })
        await warnIfUnconfined(options.sandbox)
        tell(`Trying the tests at HEAD${options.install ? ', after installing' : ''}…`)
        const mined = await mineTasks({
          ...options,
          model,
          signal: meter.signal,
          onHead: (head) => tell(describeHead(head, options.test)),
          onCommit: (outcome) => tell(describeCommit(outcome)),
        })
        if (options.json) printJson({ schemaVersion: 1, ...mined, power: powerOf(mined.tasks.length) })
        else print(summarize(mined, options))
        return mined.tasks.length > 0 ? exitCodes.done : exitCodes.incomplete
      }),
    )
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

function summarize({ tasks, dropped, stoppedBy }: Mined, options: Gathered): string {
  const reasons = [...groupBy(dropped, ({ reason }) => reason)].toSorted(([, a], [, b]) => b.length - a.length)
  const thin = tasks.filter((task) => task.thin).map(({ id }) => id)
  const lines = [
    `Kept ${count(tasks.length, 'task')} of ${count(tasks.length + dropped.length, 'commit')}${tasks.length > 0 ? `, in ${options.out}/tasks` : ''}. ${STOPS[stoppedBy]}`,
    ...reasons.map(([reason, commits]) => `${String(commits.length).padStart(6)} dropped: ${reason}`),
    ...reasons.map(([reason, commits]) => commits.length > 2 * tasks.length && CURES.get(reason)),
    thin.length > 0 &&
      `${count(thin.length, 'request')} may be too thin to be fair; read and improve them: ${listSome(thin)}.`,
    describePower(tasks.length),
    tasks.length > 0 &&
      `Next: intentbench run ${flagsToUse(options)} --agent old=COMMAND --agent new=COMMAND --repeats 5`,
  ]
  return lines.filter(Boolean).join('\n')
}
