import { JUNIT_PLACEHOLDER } from '../../workspace/index.js'

const NODE_FLAGS = '--test-reporter=junit --test-reporter-destination={junit}'

const RUNNERS: [RegExp, string][] = [
  [/(?:^|[\s/])vitest(?:\.mjs)?(?:\s|$)/, '--reporter=junit --outputFile.junit={junit}'],
  [/(?:^|[\s/])(?:pytest|py\.test)(?:\s|$)/, '--junitxml={junit}'],
  [/(?:^|[\s/])_?mocha(?:\s|$)/, '--reporter xunit --reporter-option output={junit}'],
]

const NODE_TEST = /(?<=(?:^|[\s/])node\s(?:[^\s]{1,80}\s){0,8})--test(?=\s|$)/
const SCRIPT_CALL = /^(npm|pnpm|yarn) (?:run(?:-script)? )?(?:(?:-s|--silent) )?([\w:.-]+)(?: -s| --silent)?$/

/**
 * The test command, made to write a JUnit report, if it ends in a runner that can do so without a plug-in.
 * `scripts` are those of package.json. This is a guess: the caller must see a report before relying on it.
 */
export function withReporter(line: string, scripts: Readonly<Record<string, string>>): string | undefined {
  if (line.includes(JUNIT_PLACEHOLDER)) return undefined
  const [, manager, script] = SCRIPT_CALL.exec(line.trim()) ?? []
  const last = lastCommandOf((script === undefined ? undefined : scripts[script]) ?? line)
  if (last === undefined) return undefined
  const viaScript = script !== undefined && script in scripts
  if (NODE_TEST.test(last)) {
    // Once there are two reporters, Node wants a destination for each.
    const hasBareReporter = last.includes('--test-reporter') && !last.includes('--test-reporter-destination')
    const flags = hasBareReporter ? `${NODE_FLAGS} --test-reporter-destination=stdout` : NODE_FLAGS
    return viaScript ? `NODE_OPTIONS='${flags}' ${line}` : line.replace(NODE_TEST, `--test ${flags}`)
  }
  const flags = RUNNERS.find(([runner]) => runner.test(last))?.[1]
  return flags && `${line.trim()} ${viaScript && manager === 'npm' ? '-- ' : ''}${flags}`
}

/** The name of the package script, if the line does nothing but call one. */
export function scriptCalledBy(line: string): string | undefined {
  return SCRIPT_CALL.exec(line.trim())?.[2]
}

function lastCommandOf(line: string): string | undefined {
  const last = line.split('&&').at(-1)?.trim() ?? ''
  return /[|;&<>#\n]/.test(last) ? undefined : last
}
