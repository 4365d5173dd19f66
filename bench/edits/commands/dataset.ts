import { existsSync } from 'node:fs'
import type { DefineHostedCommand } from '../../instrument/index.js'
import { InvalidArgumentError } from '@commander-js/extra-typings'
import { loadPool } from '../battery/pool.js'
import { buildDataset, MAX_NEW_SHARE, type Dataset } from '../dataset/dataset.js'
import { mockTeacher } from '../dataset/mock.js'
import { readReplay } from '../dataset/replay.js'
import { readRuns } from '../../experiment/index.js'
import { InputError, jsonText, requireOwn, writeWhole } from '../../files/index.js'
import { budgetOption, mockForced, withMeter, yesOption } from '../../model/index.js'
import { count, secretRedactor } from '../../text/index.js'
import { isolationFor, sandboxOption } from '../../workspace/index.js'
import { examples, exitCodes, print, printJson, repeatable, tell, wholeNumber } from '../../terminal/index.js'

export const define: DefineHostedCommand = (command, host) => {
  command
    .argument('[RUN...]', 'run folders or results.raw.json files of the edits suite', ['results'])
    .requiredOption('--replay <FILE>', 'chat JSONL of what the model must not forget')
    .option('--out <FILE>', 'the chat JSONL to write, with a .manifest.json beside it', 'dataset.jsonl')
    .option('--force', 'replace an earlier dataset there')
    .option('--teacher <MODEL>', 'the model that writes the new examples (default: OPENAI_MODEL, else gpt-4o)')
    .option('--pool <PATH>', 'a private pool to keep out, besides the bundled one; repeatable', repeatable)
    .option('--new-share <R>', 'the largest share of new examples', newShare, MAX_NEW_SHARE)
    .option('--per-failure <N>', 'tasks to ask for, for each failure', wholeNumber(1), 1)
    .option('--max-tokens <N>', 'the most tokens in one reply', wholeNumber(1))
    .option('--concurrency <N>', 'examples at once', wholeNumber(1), 4)
    .option('--seed <N>', 'seeds the choice of failures and the mix', wholeNumber(0), 0)
    .addOption(sandboxOption("the teacher's programs"))
    .option('--mock', 'use a scripted teacher, to test the set-up')
    .addOption(budgetOption)
    .addOption(yesOption)
    .option('--json', 'print the manifest')
    .addHelpText(
      'after',
      examples('intentbench dataset results --teacher gpt-4o --replay general.jsonl --out train.jsonl'),
    )
    .action((runs, flags) =>
      withMeter(flags, host.config, async (meter) => {
        const { out } = flags
        if (existsSync(out) && !flags.force)
          throw new InputError(`${out}: this file exists. Give another --out, or add --force.`)
        const manifestPath = `${out.replace(/\.jsonl$/, '')}.manifest.json`
        requireOwn(manifestPath, /"teacher":[^]*"exampleVersion":/)
        // Chat lines can carry no mark, so the manifest beside them speaks for them.
        requireOwn(out, () => existsSync(manifestPath))
        const mock = flags.mock ?? mockForced()
        const { records } = readRuns(runs)
        if (!mock && records.some((record) => record.mock))
          throw new InputError(
            `${runs.join(', ')}: MOCK failures do not come from a model. Name a live run, or add --mock.`,
          )
        const inputs = {
          records,
          pools: [loadPool(), ...(flags.pool ?? []).map((path) => loadPool(path))],
          replay: readReplay(flags.replay),
        }
        const teacher = await meter.connect({
          mock,
          script: mockTeacher,
          model: flags.teacher,
          maxTokens: flags.maxTokens,
        })
        const isolation = await isolationFor(flags.sandbox)
        if (isolation === 'unconfined') tell("warning: the teacher's code runs with no sandbox.")
        const redact = secretRedactor()
        const { lines, manifest } = await buildDataset({
          ...flags,
          ...inputs,
          chat: teacher.chat,
          approve: teacher.approve,
          warn: (message) => tell(redact(`warning: ${message}`)),
        })
        const file = manifest.new > 0 ? out : null
        const labelled = { schemaVersion: 1, mock, file, teacher: teacher.name, isolation, ...manifest }
        if (file !== null) {
          writeWhole(file, redact(lines.map((line) => `${JSON.stringify(line)}\n`).join('')))
          writeWhole(manifestPath, jsonText(labelled))
        }
        if (flags.json) printJson(labelled)
        else
          print(
            describe(manifest, file)
              .map((line) => (mock ? `MOCK: ${line}` : line))
              .join('\n'),
          )
        return file === null ? exitCodes.incomplete : exitCodes.done
      }),
    )
}

function newShare(value: string): number {
  if (Number(value) > 0 && Number(value) <= MAX_NEW_SHARE) return Number(value)
  throw new InvalidArgumentError(`Give a number above 0 and at most ${MAX_NEW_SHARE}.`)
}

function describe(manifest: Dataset['manifest'], file: string | null): string[] {
  const listed = (what: string, counts: Partial<Record<string, number>>): string[] => {
    const parts = Object.entries(counts).flatMap(([reason, amount]) => (amount ? `${amount} ${reason}` : []))
    return parts.length === 0 ? [] : [`Dropped from ${what}: ${parts.join(', ')}.`]
  }
  return [
    `Asked the teacher for ${count(manifest.asked, 'example')}, from ${count(manifest.failures, 'failure')} under ${manifest.exampleVersion}.`,
    ...(manifest.staleFailures > 0
      ? [`Left out ${count(manifest.staleFailures, 'failure')} under another version of the example.`]
      : []),
    ...listed('the new examples', manifest.dropped),
    ...listed('the replay data', manifest.replayDropped),
    file === null
      ? 'There is no verified new example, so nothing was written.'
      : `Wrote ${file}: ${manifest.new} new and ${manifest.replay} replay examples.`,
  ]
}
