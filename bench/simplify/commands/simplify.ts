import { Option } from '@commander-js/extra-typings'
import { InputError } from '../../files/index.js'
import { evaluate } from '../evaluate.js'
import { oneStepProfile, withReportFlags } from '../one-step.js'
import { freeze } from '../plan/freeze.js'
import { loadProfile, strictness, type Strictness } from '../profile.js'
import { invalidReport } from '../result.js'
import { CaptureError } from '../source/capture.js'
import { locate } from '../source/locate.js'
import { requireUnused } from '../store/store.js'
import { allowHostOption, sandboxOverride } from '../../workspace/index.js'
import { commaList, examples, helpStyle, positiveNumber, repeatable, type DefineCommand } from '../../terminal/index.js'
import { definePlan, defineRun, defineSummarize, defineVerify } from './steps.js'
import { evaluateAndShow } from './show.js'

function ruleOption<Name extends string>(
  name: Name,
  description: string,
): Option<`--${Name} <MODE>`, undefined, undefined, undefined, false, Strictness> {
  return new Option<`--${Name} <MODE>`>(`--${name} <MODE>`, description).choices(strictness.options)
}

export const define: DefineCommand = (command) => {
  command
    .enablePositionalOptions()
    // A step's whole usage would make the first column too wide for any line to wrap.
    .configureHelp({ ...helpStyle, subcommandTerm: (step) => step.name() })
    .usage("--baseline REF --test 'COMMAND' [options]\n       intentbench simplify <command> [options]")
    .option('--repo <DIR>', 'a git checkout, or one package in it (default: the current folder)')
    .option('--baseline <REF>', 'the commit before the change; without --repo, two folders will do')
    .option('--candidate <REF>', 'the commit after it (default: the working tree)')
    .option('--test <COMMAND>', 'a shell line that ends in a known runner, or writes a JUnit report to {junit}')
    .option(
      '--timeout <SECONDS>',
      "for each run (default: 1800; after the baseline's, 5 times its time plus 30)",
      positiveNumber,
    )
    .option('--env <NAME>', 'pass this variable to the tests; repeatable', commaList)
    .option('--dependency <PATH>', 'a path that git ignores and the tests need; repeatable', repeatable)
    .option('--product <GLOB>', 'measure only these files; repeatable', repeatable)
    .option('--tests <GLOB>', 'count these as tests too; repeatable', repeatable)
    .option('--exclude <GLOB>', 'leave these out of both trees; repeatable', repeatable)
    .addOption(ruleOption('api', 'a change to the public API: require rejects it (default: require)'))
    .addOption(ruleOption('coverage', 'whether all changed code ran, in a test or old against new (default: require)'))
    .addOption(ruleOption('load-probe', 'whether the tests load the changed files (default: report)'))
    .addOption(ruleOption('own-tests', 'whether edited tests pass, with no test or assertion lost (default: require)'))
    .addOption(sandboxOverride('tests'))
    .addOption(allowHostOption('tests'))
    .option('--profile <FILE>', 'scope, thresholds and further checks')
    .option('--out <DIR>', 'keep the artifacts in this new folder')
    .option('--json', 'print {decision, reasons, deltas, …}')
    .addHelpText(
      'after',
      examples(
        "intentbench simplify --baseline main --test 'python -m pytest'",
        "intentbench simplify --repo app --baseline HEAD~1 --candidate HEAD --json --test 'npx vitest run'",
      ),
    )
    .action(async ({ baseline, ...options }) => {
      if (baseline === undefined) throw new InputError('Name the commit before the change with --baseline REF.')
      const base = options.profile === undefined ? undefined : loadProfile(options.profile)
      const sources = await locate({ ...options, baseline })
      const profile = oneStepProfile({ ...options, test: await withReportFlags(options.test, sources) }, base)
      if (options.out !== undefined) requireUnused(options.out)
      const frozen = await freeze(profile, sources).catch((error: unknown) => {
        if (error instanceof CaptureError) return error
        throw error
      })
      if (frozen instanceof CaptureError) await evaluateAndShow(null, options, () => invalidReport([frozen.message]))
      else await evaluateAndShow(frozen.plan, options, (given) => evaluate(frozen, given))
    })
  definePlan(command.command('plan'))
  defineRun(command.command('run'))
  defineVerify(command.command('verify'))
  defineSummarize(command.command('summarize'))
}
