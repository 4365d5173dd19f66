import { Option } from '@commander-js/extra-typings'
import { commaList } from '../terminal/index.js'

/** How `validate` and `export` choose their tasks. */

export const tasksOption = new Option(
  '--tasks <DIR>',
  "a folder of task files, or its parent (default: the config's, else every bundled task)",
)

export const taskOption = new Option('--task <ID>', 'only this task; repeatable').argParser(commaList)

export const tagOption = new Option(
  '--tag <TAG>',
  'only the tasks with one of these tags, or with !TAG those without it; repeatable',
).argParser(commaList)
