import { Option } from '@commander-js/extra-typings'
import { commaList, wholeNumber } from '../../terminal/index.js'

export const flags: Option[] = [
  new Option('--models <A,B>', 'run the battery once for each of these models, as edits:MODEL').argParser(commaList),
  new Option('--pool <PATH>', 'draw the tasks from this private pool: a YAML file, or a folder of them'),
  new Option('--draw <N>', 'how many tasks to draw (default: 20; all with --full)').argParser(wholeNumber(1)),
]
