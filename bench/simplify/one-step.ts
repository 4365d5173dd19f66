import { InputError, parseValue } from '../files/index.js'
import { packageScriptsIn, reportingCommands, withReporter } from '../project/index.js'
import { readBaselineFile, type Sources } from './source/locate.js'
import { profileSchema, REPORT_PLACEHOLDER, type Profile } from './profile.js'

export interface OneStepOptions {
  test?: string
  timeout?: number
  env?: string[]
  product?: string[]
  tests?: string[]
  exclude?: string[]
  dependency?: string[]
  api?: string
  coverage?: string
  loadProbe?: string
  ownTests?: string
  sandbox?: string
  allowHost?: string[]
}

// Variables by which users configure their tools. None of these holds a key.
const TOOLCHAIN_VARIABLES = [
  ['CI', 'NODE_ENV', 'NODE_OPTIONS', 'NODE_PATH', 'PYTHONPATH', 'PYTHONHOME', 'PYTHONUSERBASE', 'PYTHONHASHSEED'],
  ['PYTEST_ADDOPTS', 'PYTEST_DISABLE_PLUGIN_AUTOLOAD', 'DJANGO_SETTINGS_MODULE'],
].flat()

/** The line with its runner's flags for a report, unless it writes one already. Package scripts are the baseline's. */
export async function withReportFlags(test: string | undefined, sources: Sources): Promise<string | undefined> {
  if (test === undefined || REPORT_PLACEHOLDER.test(test)) return test
  return withReporter(test, await readBaselineFile(sources, 'package.json').then(packageScriptsIn, () => ({}))) ?? test
}

/** The profile that the one-step flags stand for, laid over `base`. */
export function oneStepProfile(options: OneStepOptions, base: Profile = profileSchema.parse({})): Profile {
  const { test, timeout, env = [] } = options
  if (test === undefined ? base.checks.length === 0 : !REPORT_PLACEHOLDER.test(test)) {
    throw new InputError(
      `--test needs a command that writes a JUnit report to {junit}: an exit code is not evidence.\n` +
        `The flags are added for you if the command, or the package script that it calls, ends in one of: ${reportingCommands().join(', ')}.`,
    )
  }
  const own = test === undefined ? [] : [{ id: 'test', command: test, inherit_environment: TOOLCHAIN_VARIABLES }]
  const checks = [...own, ...base.checks].map((check) => ({
    ...check,
    ...(timeout !== undefined && { timeout_seconds: timeout }),
    inherit_environment: [...check.inherit_environment, ...env],
  }))
  const { scope, rules } = base
  const profile = {
    ...base,
    checks,
    scope: {
      ...scope,
      product: options.product ?? scope.product,
      tests: [...scope.tests, ...(options.tests ?? [])],
      exclude: [...scope.exclude, ...(options.exclude ?? [])],
    },
    rules: {
      api: options.api ?? rules.api,
      coverage: options.coverage ?? rules.coverage,
      load_probe: options.loadProbe ?? rules.load_probe,
      own_tests: options.ownTests ?? rules.own_tests,
    },
    dependencies: [...base.dependencies, ...(options.dependency ?? [])],
    sandbox: options.sandbox ?? base.sandbox,
    ...(options.allowHost && { allow_hosts: [...(base.allow_hosts ?? []), ...options.allowHost] }),
  }
  return parseValue(profile, profileSchema, 'the command line')
}
