import { Option } from '@commander-js/extra-typings'
import { positiveNumber } from '../../terminal/index.js'

export const budgetOption = new Option(
  '--budget-usd <N>',
  'start no model call once this many dollars are spent',
).argParser(positiveNumber)
export const yesOption = new Option('--yes', 'do not ask when the estimated cost is high')
