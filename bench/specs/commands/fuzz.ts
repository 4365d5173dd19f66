import { join } from 'node:path'
import { Option } from '@commander-js/extra-typings'
import { renderFuzz } from '../report/fuzz.js'
import { InputError } from '../../files/index.js'
import { writeOwnFiles, writeTests } from '../files.js'
import { fuzz, seedsFrom } from '../fuzz/fuzz.js'
import { addressOf, fuzzTestSource } from '../learn/test-source.js'
import { DEFAULT_ENGINE_TIMEOUT, engineFor } from '../runner.js'
import { corpusSpecs } from '../synthesis/corpus.js'
import {
  examples,
  exitCodes,
  finish,
  positiveNumber,
  print,
  printJson,
  tell,
  wholeNumber,
  type DefineCommand,
} from '../../terminal/index.js'

export const define: DefineCommand = (command) => {
  command
    .option('--n <N>', 'how many random specs', wholeNumber(1), 500)
    .option('--seed <N>', "the first spec's seed; the others follow it", wholeNumber(0), 0)
    .option('--engine <COMMAND>', "your own engine: it gets the spec's path last, and prints checklist JSON")
    .option('--timeout <SECONDS>', 'for the engine, on each spec', positiveNumber, DEFAULT_ENGINE_TIMEOUT)
    .option('--gen-tests', 'also write a vitest file with a test for each seed')
    .option('--tests-dir <DIR>', 'where --gen-tests writes, in a folder named fuzz', 'generated')
    .addOption(
      new Option('--corpus', 'write the 32 fixed specs to --out, and fuzz nothing').conflicts(['genTests', 'engine']),
    )
    .option('--out <DIR>', 'the folder for --corpus')
    .option('--json', 'print {total, passed, failures}')
    .addHelpText(
      'after',
      examples(
        'intentbench fuzz --n 2000 --seed 0',
        'intentbench fuzz --n 100 --engine "python3 engine.py"',
        'intentbench fuzz --corpus --out specs',
      ),
    )
    .action(async ({ n, seed, engine, timeout, genTests, testsDir, corpus, out, json }) => {
      if (corpus || out !== undefined) return writeCorpus(corpus ? out : undefined, json)
      const seeds = seedsFrom(seed, n)
      const tested = engineFor(engine, { timeout })
      const result = await fuzz(tested, seeds)
      if (genTests) {
        const folder = join(testsDir, 'fuzz')
        const source = fuzzTestSource(folder, seeds, addressOf(tested.command, folder))
        writeTests(folder, { 'seeds.test.ts': source })
        tell(`Wrote ${join(folder, 'seeds.test.ts')}.`)
      }
      if (json) printJson(result)
      else print(renderFuzz(result))
      finish(result.failures.length > 0 ? exitCodes.failed : exitCodes.done)
    })
}

function writeCorpus(out: string | undefined, json: boolean | undefined): void {
  if (out === undefined) throw new InputError('--corpus and --out go together, as in --corpus --out specs.')
  const specs = corpusSpecs()
  writeOwnFiles(out, Object.fromEntries(specs.map(({ name, text }) => [name, text])))
  if (json) printJson({ schemaVersion: 1, files: specs.map(({ name }) => join(out, name)) })
  else print(`Wrote ${specs.length} specs to ${out}.`)
}
