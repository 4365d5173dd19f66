import { join, resolve } from 'node:path'
import type { DefineHostedCommand } from '../../instrument/index.js'
import { Option } from '@commander-js/extra-typings'
import { renderLearning } from '../report/learning.js'
import { InputError } from '../../files/index.js'
import { budgetOption, withMeter, yesOption } from '../../model/index.js'
import { planBacklog, staleFiles } from '../learn/backlog.js'
import { readBaseline } from '../learn/baseline.js'
import { gapMapFor } from '../learn/gap-map.js'
import { DEFAULT_OUT } from '../learn/history.js'
import { learn, type Learning } from '../learn/loop.js'
import { advisorEndpoint } from '../learn/suggest.js'
import { DEFAULT_ENGINE_TIMEOUT, engineFor, type Engine } from '../runner.js'
import { selectFeature, selectSpecs } from '../select.js'
import { assessAll, type Subject } from '../subject.js'
import { count, listSome } from '../../text/index.js'
import { sandboxOption } from '../../workspace/index.js'
import { examples, exitCodes, finish, positiveNumber, print, printJson, wholeNumber } from '../../terminal/index.js'

export const define: DefineHostedCommand = (command, host) => {
  command
    .argument('[SPECS...]', 'spec files or folders (default: the bundled corpus)')
    .option('--max-iterations <N>', 'the most iterations', wholeNumber(1), 3)
    .option('--out <DIR>', 'for history.json and a folder per iteration', DEFAULT_OUT)
    .option('--tests-dir <DIR>', 'for the generated tests', 'generated')
    .option('--engine <COMMAND>', "your own engine: it gets the spec's path last, and prints checklist JSON")
    .option('--gap-map <FILE>', 'JSON or YAML that names your engine\'s "file:function" for each gap type')
    .option('--timeout <SECONDS>', 'for the engine, on each spec', positiveNumber, DEFAULT_ENGINE_TIMEOUT)
    .option('--feature <FILE>', "match this request's acceptance_criteria against the checklist of the specs")
    .addOption(
      new Option('--baseline <DIR>', 'show what changed since this earlier --out').env('SPEC_TRIAL_BASELINE_DIR'),
    )
    .option('--ai-mode', 'post the prompts to a model, and save ai_suggestions.json')
    .option('--try', 'try each suggestion in a scratch copy, and offer those that help as patches')
    .addOption(sandboxOption('the tests of --try'))
    .option('--model <MODEL>', 'for --ai-mode (default: OPENAI_MODEL, else gpt-4o)')
    .option('--max-tokens <N>', 'the most tokens in one reply', wholeNumber(1))
    .option('--mock', 'with --ai-mode: scripted suggestions, to test the set-up')
    .addOption(new Option('--check', 'write nothing; exit 1 if the generated tests are stale').conflicts('aiMode'))
    .addOption(budgetOption)
    .addOption(yesOption)
    .option('--json', 'print {converged, stopped, iterations}')
    .addHelpText(
      'after',
      examples(
        'intentbench learn',
        'intentbench learn specs --engine "python3 engine.py" --gap-map gaps.yaml --ai-mode --try',
        'intentbench learn specs --feature sso.yaml',
      ),
    )
    .action(async (paths, flags) => {
      const { out, testsDir, feature, timeout, json } = flags
      if (flags.try && !flags.aiMode) throw new InputError('--try needs suggestions to try. Add --ai-mode.')
      if (flags.gapMap !== undefined && flags.engine === undefined)
        throw new InputError('--gap-map describes your own engine. Add --engine.')
      const outputs = [resolve(out), resolve(testsDir)]
      const subjects = feature === undefined ? selectSpecs(paths, outputs) : [selectFeature(feature, paths, outputs)]
      const testsFolder = join(testsDir, feature !== undefined ? 'features' : paths.length > 0 ? 'specs' : 'corpus')
      const engine = engineFor(flags.engine, { timeout })
      if (flags.check) return checkFreshness(subjects, engine, testsFolder, json)
      const gapMap = gapMapFor(flags.engine, flags.gapMap)
      await withMeter(flags, host.config, async (meter) => {
        const learning = await learn({
          subjects,
          engine,
          gapMap,
          maxIterations: flags.maxIterations,
          out,
          testsFolder,
          baseline: flags.baseline ? readBaseline(flags.baseline) : undefined,
          advisor:
            flags.aiMode &&
            (await meter.connect(
              advisorEndpoint({ mock: flags.mock ?? false, model: flags.model, maxTokens: flags.maxTokens }),
            )),
          tryOptions: flags.try && {
            command: flags.engine,
            root: gapMap.root,
            timeout,
            sandbox: flags.sandbox,
            outputs,
          },
        })
        if (json) printJson({ schemaVersion: 1, converged: learning.stopped === 'converged', ...learning })
        else print(renderLearning(learning))
        return wentUnanswered(learning) ? exitCodes.incomplete : exitCodes.done
      })
    })
}

async function checkFreshness(
  subjects: Subject[],
  engine: Engine,
  folder: string,
  json: boolean | undefined,
): Promise<void> {
  const stale = staleFiles(planBacklog(await assessAll(subjects, engine), engine.command, folder))
  if (json) printJson({ schemaVersion: 1, stale })
  else if (stale.length === 0) print(`${folder} is up to date.`)
  else print(`${count(stale.length, 'stale file')}: ${listSome(stale)}. Run this again without --check.`)
  finish(stale.length > 0 ? exitCodes.failed : exitCodes.done)
}

function wentUnanswered({ iterations }: Learning): boolean {
  return iterations.some(({ advice }) => advice?.suggestions.some(({ suggestion }) => suggestion === null))
}
