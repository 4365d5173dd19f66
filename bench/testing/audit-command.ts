import { Command } from '@commander-js/extra-typings'
import { vi } from 'vitest'
import { define } from '../audit/commands/audit.js'
import { parserFor } from '../syntax/index.js'
import { cleanEnv, type CliResult } from './cli.js'

/** Runs `intentbench audit` in this process, which saves a second. Bad input throws. Not for concurrent tests. */
export async function runAudit(project: string, args: string[], env: Record<string, string> = {}): Promise<CliResult> {
  // Once the parser's runtime is loaded, the command no longer changes V8's flags for the whole process.
  await parserFor('javascript')
  const wanted = cleanEnv(env)
  for (const name of Object.keys({ ...process.env, ...wanted })) vi.stubEnv(name, wanted[name])
  const [stdout, stderr] = [capture(process.stdout), capture(process.stderr)]
  // The command's handlers of Ctrl-C would outlive it.
  const on = process.on.bind(process)
  const signals = vi.spyOn(process, 'on')
  signals.mockImplementation((event, listener) => (String(event).startsWith('SIG') ? process : on(event, listener)))
  try {
    const command = new Command().exitOverride()
    await define(command, { config: async () => ({}), runFlags: unused, run: unused })
    await command.parseAsync(['--project', project, ...args], { from: 'user' })
    return { exitCode: Number(process.exitCode ?? 0), stdout: stdout.text(), stderr: stderr.text() }
  } finally {
    process.exitCode = undefined
    for (const { restore } of [stdout, stderr]) restore()
    signals.mockRestore()
    vi.unstubAllEnvs()
  }
}

function unused(): never {
  throw new Error('The audit command starts no run.')
}

function capture(stream: NodeJS.WriteStream): { text: () => string; restore: () => void } {
  const spy = vi.spyOn(stream, 'write').mockReturnValue(true)
  return { text: () => spy.mock.calls.map(([text]) => String(text)).join(''), restore: () => spy.mockRestore() }
}
