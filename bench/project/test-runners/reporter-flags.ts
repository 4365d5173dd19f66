import { JUNIT_PLACEHOLDER } from './run-tests.js'

type Scripts = Readonly<Record<string, string>>

const NODE_FLAGS = '--test-reporter=junit --test-reporter-destination={junit}'

const RUNNERS: { name: RegExp; flags: string; setting?: string }[] = [
  { name: /(?:^|[\s/])vitest(?:\.mjs)?(?:\s|$)/, flags: '--reporter=junit --outputFile.junit={junit}' },
  { name: /(?:^|[\s/])(?:pytest|py\.test)(?:\s|$)/, flags: '--junitxml={junit}' },
  { name: /(?:^|[\s/])_?mocha(?:\s|$)/, flags: '--reporter xunit --reporter-options output={junit}' },
  {
    name: /(?:^|[\s/])jest(?:\.js)?(?:\s|$)/,
    flags: '--reporters=jest-junit',
    setting: 'JEST_JUNIT_OUTPUT_FILE={junit}',
  },
]

const NODE_TEST = /(?<=(?:^|[\s/])node\s(?:[^\s]{1,80}\s){0,8})--test(?=\s|$)/
const SCRIPT_CALL =
  /^(npm|pnpm|yarn) (?:run(?:-script)? )?(?:(?:-s|--silent) )?([\w:.-]+)(?: -s| --silent)?( -- .+| \{tests\})?$/

/**
 * The test command, made to write a JUnit report, if it ends in a runner that can write one.
 * `scripts` are those of package.json. This is a guess: the caller must see a report before relying on it.
 */
export function withReporter(given: string, scripts: Scripts): string | undefined {
  const line = given.trim()
  const last = line.includes(JUNIT_PLACEHOLDER) ? undefined : lastCommandOf(line)
  const behind = last === undefined ? undefined : commandBehind(last, scripts)
  if (last === undefined || behind === undefined) return undefined
  const ending = (...words: (string | undefined)[]): string =>
    line.slice(0, -last.length) + words.filter(Boolean).join(' ')
  const { command, dashes } = behind
  if (NODE_TEST.test(command)) {
    // Once there are two reporters, Node wants a destination for each.
    const hasBareReporter = command.includes('--test-reporter') && !command.includes('--test-reporter-destination')
    const flags = hasBareReporter ? `${NODE_FLAGS} --test-reporter-destination=stdout` : NODE_FLAGS
    return command === last
      ? ending(last.replace(NODE_TEST, `--test ${flags}`))
      : ending(`NODE_OPTIONS='${flags}'`, last)
  }
  const runner = RUNNERS.find(({ name }) => name.test(command))
  return runner && ending(runner.setting, last, ...dashes, runner.flags)
}

/** The name of the package script, if the line does nothing but call one. */
export function scriptCalledBy(line: string): string | undefined {
  const [, , name, rest] = SCRIPT_CALL.exec(line.trim()) ?? []
  return rest === undefined ? name : undefined
}

/** Follows package scripts to the command that gets the added flags. Each npm on the way takes one `--` for itself. */
function commandBehind(call: string, scripts: Scripts): { command: string; dashes: string[] } | undefined {
  const [, manager, name = '', rest = ''] = SCRIPT_CALL.exec(call) ?? []
  const { [name]: script, ...others } = scripts
  if (typeof script !== 'string') return { command: call, dashes: [] }
  const last = lastCommandOf(script)
  const behind = last === undefined ? undefined : commandBehind(last, others)
  const needsDashes = manager === 'npm' && !rest.startsWith(' --')
  return behind && needsDashes ? { ...behind, dashes: ['--', ...behind.dashes] } : behind
}

function lastCommandOf(line: string): string | undefined {
  const last = line.split('&&').at(-1)?.trim() ?? ''
  return last === '' || /[|;&<>#\n]/.test(last) ? undefined : last
}
