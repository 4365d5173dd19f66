import { InputError, parseValue } from '../files/index.js'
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
  loadProbe?: string
  ownTests?: string
  sandbox?: string
}

// What steers a toolchain in the user's own shell. None of these holds a key.
const TOOLCHAIN_VARIABLES = [
  ['CI', 'NODE_ENV', 'NODE_OPTIONS', 'NODE_PATH', 'PYTHONPATH', 'PYTHONHOME', 'PYTHONUSERBASE', 'PYTHONHASHSEED'],
  ['PYTEST_ADDOPTS', 'PYTEST_DISABLE_PLUGIN_AUTOLOAD', 'DJANGO_SETTINGS_MODULE'],
].flat()

const REPORTER_HINTS = `
  pytest     python -m pytest --junitxml={junit}
  vitest     npx vitest run --reporter=junit --outputFile={junit}
  jest       JEST_JUNIT_OUTPUT_FILE={junit} npx jest --reporters=jest-junit
  mocha      npx mocha --reporter xunit --reporter-option output={junit}
  node:test  node --test --test-reporter=junit --test-reporter-destination={junit}`

/** The profile that the one-step flags stand for, laid over `base`. */
export function oneStepProfile(options: OneStepOptions, base: Profile = profileSchema.parse({})): Profile {
  const { test, timeout, env = [] } = options
  if (test === undefined ? base.checks.length === 0 : !REPORT_PLACEHOLDER.test(test)) {
    throw new InputError(
      `--test needs a command that writes a JUnit report to {junit}: an exit code is not evidence.${REPORTER_HINTS}`,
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
      load_probe: options.loadProbe ?? rules.load_probe,
      own_tests: options.ownTests ?? rules.own_tests,
    },
    dependencies: [...base.dependencies, ...(options.dependency ?? [])],
    sandbox: options.sandbox ?? base.sandbox,
  }
  return parseValue(profile, profileSchema, 'the command line')
}
