import { InputError } from '../files/index.js'

const DEFAULT_MODEL = 'gpt-4o'
const DEFAULT_REQUEST_SECONDS = 600

/** A variable that is blank counts as not set. */
export function setting(value: string | undefined): string | undefined {
  return value?.trim() || undefined
}

export function defaultModelName(env: NodeJS.ProcessEnv = process.env): string {
  return setting(env['OPENAI_MODEL']) ?? DEFAULT_MODEL
}

export function mockForced(env: NodeJS.ProcessEnv = process.env): boolean {
  return /^(?:1|true|yes|on)$/i.test(setting(env['MOCK_BACKEND']) ?? '')
}

/** Seconds that one attempt at a request may take. */
export function defaultRequestTimeout(env: NodeJS.ProcessEnv = process.env): number {
  const text = setting(env['INTENTBENCH_REQUEST_TIMEOUT'])
  if (text === undefined) return DEFAULT_REQUEST_SECONDS
  if (Number(text) > 0) return Number(text)
  throw new InputError(`INTENTBENCH_REQUEST_TIMEOUT is "${text}". Give a number of seconds above 0, such as 120.`)
}
