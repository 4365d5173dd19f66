import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { agentMountOption, allowHostOption, sandboxOverride } from '../../workspace/index.js'
import { commaList, positiveNumber, repeatable, wholeNumber } from '../../terminal/index.js'

type ArmFields = Record<string, string | boolean>

const ARM_KEYS = new Map([
  ...'prompt instructions skills mcp effort files args env ask model agent layer gateway informed command'
    .split(' ')
    .map((key) => [key, key] as const),
  ['edit-tool', 'editTool'],
])

/** `--agent` adds to the list of `--arm`, so that the arms keep the order in which they were typed. */
class AgentOption extends Option<'--agent <NAME=COMMAND>'> {
  override attributeName(): string {
    return 'arm'
  }
}

function parseAgent(value: string, earlier: ArmFields[] = []): ArmFields[] {
  const [name, command] = splitAt(value, '=')
  if (/^[^\s,]+$/.test(name) && command.trim() !== '') return [...earlier, { name, command }]
  throw new InvalidArgumentError(`Give a name and a command, such as --agent mine='my-agent --yes'.`)
}

function parseArm(value: string, earlier: ArmFields[] = []): ArmFields[] {
  const [name, list] = splitAt(value, ':')
  if (!/^[^\s,=]+$/.test(name))
    throw new InvalidArgumentError('Start with a name, such as --arm terse:prompt=terse.md.')
  const fields: ArmFields = { name }
  // A command takes all the rest, commas included.
  for (const [part] of list.matchAll(/command=[^]*|[^,](?:[^,]|,(?! ?[\w-]+=))*/g)) {
    const [key, text] = splitAt(part, '=')
    const field = ARM_KEYS.get(key.trim())
    // `env=A=1,B=2` and `env=A=1,env=B=2` both set two variables.
    const more = field === 'env' ? text : /^ ?[A-Z_][A-Z\d_]*$/.test(key) ? part : undefined
    if (more !== undefined && fields['env'] !== undefined) {
      fields['env'] += ` ${more}`
      continue
    }
    if (field === undefined || text === '' || field in fields) {
      throw new InvalidArgumentError(
        `Cannot read "${part}". Give KEY=VALUE, each key once, from ${[...ARM_KEYS.keys()].join(', ')}.`,
      )
    }
    fields[field] = field === 'informed' ? parseSwitch(part, text) : text
  }
  return [...earlier, fields]
}

function parseSwitch(part: string, text: string): boolean {
  if (/^(?:true|false)$/i.test(text.trim())) return /true/i.test(text)
  throw new InvalidArgumentError(`Cannot read "${part}". Give true or false.`)
}

function parseCheck(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [name, command] = splitAt(value, '=')
  if (Object.hasOwn(earlier, name))
    throw new InvalidArgumentError(`Two checks are named ${name}. Give each its own name.`)
  if (/^[a-z][\w-]*$/i.test(name) && command.trim() !== '') return { ...earlier, [name]: command }
  throw new InvalidArgumentError(`Give a name and a command, such as --check lint='npm run lint'.`)
}

function splitAt(text: string, separator: string): [string, string] {
  const [head = '', ...rest] = text.split(separator)
  return [head, rest.join(separator)]
}

export const flags = [
  new Option('--pilot', 'only the four pilot tasks'),
  new Option('--tasks <DIR>', 'your own tasks: a folder of task files, or its parent'),
  new Option(
    '--tag <TAG>',
    'only the tasks with one of these tags, or with !TAG those without it; repeatable',
  ).argParser(commaList),
  new AgentOption(
    '--agent <NAME=COMMAND>',
    'a shell command as an arm, with the request on standard input; repeatable',
  ).argParser(parseAgent),
  new Option('--arm <NAME:KEY=VALUE,…>', `an arm; keys: ${[...ARM_KEYS.keys()].join(', ')}; repeatable`).argParser(
    parseArm,
  ),
  new Option('--check <NAME=COMMAND>', 'a command for every task, such as a linter, as a metric; repeatable').argParser(
    parseCheck,
  ),
  new Option('--judge-model <MODEL>', "the model that scores rubrics (default: the run's)"),
  new Option('--no-judge', 'score no rubrics'),
  new Option('--user-model <MODEL>', 'a model plays the user, and answers only what was asked'),
  sandboxOverride('commands and checks'),
  new Option('--agent-env <NAME>', "an environment variable that agents' commands get; repeatable").argParser(
    commaList,
  ),
  agentMountOption('agents'),
  allowHostOption('agents and checks'),
  new Option('--ignore <PATTERN>', 'leave this out of change sets, or with ! put it back; repeatable').argParser(
    repeatable,
  ),
  new Option('--max-turns <N>', 'turns that the built-in agent gets (default: 12)').argParser(wholeNumber(1)),
  new Option('--command-timeout <SECONDS>', 'for each command of the built-in agent (default: 60)').argParser(
    positiveNumber,
  ),
  new Option('--edit-tool <FORMAT>', 'give the built-in agent an edit tool for this format, with repair'),
]
