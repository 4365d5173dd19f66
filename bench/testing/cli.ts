import { execa, type ResultPromise } from 'execa'
import { onTestFinished } from 'vitest'
import { packagePath } from '../files/package.js'

export interface CliOptions {
  cwd?: string
  env?: Record<string, string>
  input?: string | Uint8Array
}

export interface CliResult {
  exitCode: number | undefined
  stdout: string
  stderr: string
}

export const cliPath: string = packagePath('bin', 'intentbench.js')

/** An environment with no key and no endpoint but those that the test gives. */
export function cleanEnv(env: Record<string, string> = {}): Record<string, string | undefined> {
  const { PATH, HOME, TMPDIR, INTENTBENCH_OWN_TESTS } = process.env
  return { PATH, HOME, TMPDIR, INTENTBENCH_OWN_TESTS, NO_COLOR: '1', ...env }
}

/** Runs the built command line, as a user would. */
export function runCli(args: string[], options: CliOptions = {}): Promise<CliResult> {
  return runNode([cliPath, ...args], options)
}

export async function runNode(args: string[], { cwd, env, input = '' }: CliOptions): Promise<CliResult> {
  const options = { cwd, input, env: cleanEnv(env), extendEnv: false, reject: false } as const
  const { exitCode, stdout, stderr } = await execa(process.execPath, args, options)
  return { exitCode, stdout, stderr }
}

/** Starts the built command line, to be signalled later. It is killed when the test ends. */
export function startCli(args: string[], { cwd, env }: CliOptions = {}): ResultPromise<{ reject: false }> {
  const child = execa(process.execPath, [cliPath, ...args], {
    cwd,
    env: cleanEnv(env),
    extendEnv: false,
    reject: false,
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  return child
}

/**
 * Lets several tests share one expensive run: the first that asks carries it out. Its folders and processes end with
 * that test, which `beforeAll` could not arrange, so it must return all that the tests look at.
 */
export function sharedRun<Seen>(run: () => Promise<Seen>): () => Promise<Seen> {
  let seen: Promise<Seen> | undefined
  return () => (seen ??= run())
}
