export {
  canAsk,
  commaList,
  examples,
  exitCodes,
  finish,
  finishAtOnce,
  fraction,
  positiveNumber,
  print,
  printJson,
  repeatable,
  tell,
  wholeNumber,
  type DefineCommand,
  type ExitCode,
} from './command.js'
export { configOption } from './config-option.js'
export { exitOnInterrupt, Interrupt } from './interrupt.js'
export { helpStyle, pointToHelp, refuseEmptyValues } from './usage.js'
