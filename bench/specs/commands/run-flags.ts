import { Option } from '@commander-js/extra-typings'
import { repeatable } from '../../terminal/index.js'

export const flags = [
  new Option(
    '--engine <[NAME=]COMMAND>',
    'a spec engine as an arm: one is paired with the built-in engine, several with each other; repeatable',
  ).argParser(repeatable),
  new Option('--spec <PATH>', 'your own spec, or a folder of them, in place of the corpus; repeatable').argParser(
    repeatable,
  ),
  new Option('--learning <DIR>', 'where `learn` kept the history that the report shows (default: learning_artifacts)'),
]
