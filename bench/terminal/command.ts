import { InvalidArgumentError, type Command } from '@commander-js/extra-typings'
import { mapStrings, redact, secretRedactor } from '../text/index.js'

export const exitCodes = { done: 0, failed: 1, badInput: 2, incomplete: 3, internal: 4, interrupted: 130 } as const
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes]

/** Each command file exports one of these as `define`. Its action ends with `finish`, or throws. */
export type DefineCommand = (command: Command) => void

export function finish(code: ExitCode): void {
  process.exitCode = code
}

/** Ends the process once its output is out. A suite's stray timer or socket must not keep a finished run alive. */
export async function finishAtOnce(code: ExitCode): Promise<never> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  )
  process.exit(code)
}

/** Results go to standard output. */
export function print(text: string): void {
  process.stdout.write(`${redact(text).replace(/\n$/, '')}\n`)
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(mapStrings(value, secretRedactor()), null, 2)}\n`)
}

/** Progress and warnings go to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${redact(text)}\n`)
}

/** Whether a person is there to answer a question. */
export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY
}

/** The examples that end a command's help. */
export function examples(...lines: string[]): string {
  return `\nExample${lines.length > 1 ? 's' : ''}:\n${lines.map((line) => `  ${line}`).join('\n')}`
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number.isSafeInteger(Number(value)) && Number(value) >= least) return Number(value)
    throw new InvalidArgumentError(`Give a whole number of at least ${least}.`)
  }
}

export function positiveNumber(value: string): number {
  if (Number(value) > 0 && Number.isFinite(Number(value))) return Number(value)
  throw new InvalidArgumentError('Give a number above 0.')
}

export function fraction(value: string): number {
  if (value.trim() !== '' && Number(value) >= 0 && Number(value) <= 1) return Number(value)
  throw new InvalidArgumentError('Give a number from 0 to 1, such as 0.8.')
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

export function commaList(value: string, earlier: string[] = []): string[] {
  const items = value.split(',').map((item) => item.trim())
  if (items.includes('')) throw new InvalidArgumentError('Give names with a comma between them, such as A,B.')
  return [...earlier, ...items]
}
