import type { Argument, CommandUnknownOpts, HelpConfiguration, Option } from '@commander-js/extra-typings'
import { InputError } from '../files/index.js'

/** Free text may be empty on purpose. Any other empty value is a shell variable that was not set. */
const MAY_BE_EMPTY = /<(?:TEXT|LINE|ANSWER|COMMAND)>/

function annotated({ description, argChoices, defaultValue }: Option | Argument, variable?: string): string {
  const [, words = description, written] = /^(.*) \((default: [^()]*)\)$/.exec(description) ?? []
  const isShown = defaultValue !== undefined && typeof defaultValue !== 'boolean'
  const notes = [
    argChoices?.join(', '),
    written ?? (isShown && `default: ${[defaultValue].flat().join(', ')}`),
    variable && `or set ${variable}`,
  ].filter(Boolean)
  return notes.length > 0 ? `${words} (${notes.join('; ')})` : words
}

/** Choices and defaults read the same, whether a flag declares its default or only describes it. */
export const helpStyle: HelpConfiguration = {
  optionDescription: (option) => annotated(option, option.envVar),
  argumentDescription: (argument) => annotated(argument),
}

/** Follows each usage error of a command, and of those under it, with where to look. */
export function pointToHelp(command: CommandUnknownOpts, path = command.name()): void {
  command.showHelpAfterError(`See \`${path} --help\`.`)
  for (const inner of command.commands) pointToHelp(inner, `${path} ${inner.name()}`)
}

export function refuseEmptyValues(command: CommandUnknownOpts): void {
  const values = command.opts()
  const flag = command.options.find(
    (option) =>
      command.getOptionValueSource(option.attributeName()) === 'cli' &&
      !MAY_BE_EMPTY.test(option.flags) &&
      [values[option.attributeName()]].flat().includes(''),
  )
  const empty = flag?.long ?? (command.args.includes('') ? 'An argument' : undefined)
  if (empty !== undefined) throw new InputError(`${empty} is empty. Give it a value; is a shell variable not set?`)
}
