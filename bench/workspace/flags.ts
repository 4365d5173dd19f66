import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { repeatable } from '../terminal/index.js'
import { allowedHostSchema } from './network/hosts.js'
import { sandboxModes, type SandboxMode } from './sandbox/modes.js'

// The flags of any command that runs `who` in the sandbox.

type SandboxOption<Default> = Option<'--sandbox <MODE>', undefined, Default, undefined, false, SandboxMode>

export function sandboxOption(who: string): SandboxOption<'auto'> {
  return new Option('--sandbox <MODE>', `whether ${who} run in the sandbox`).choices(sandboxModes).default('auto')
}

/** Unset unless given, so that a config file or a profile can choose. */
export function sandboxOverride(who: string): SandboxOption<undefined> {
  return new Option('--sandbox <MODE>', `whether ${who} run in the sandbox (default: auto)`).choices(sandboxModes)
}

export function agentMountOption(who: string): Option<'--agent-mount <PATH>', undefined, undefined, string[]> {
  return new Option('--agent-mount <PATH>', `a path that ${who} can read in the sandbox; repeatable`).argParser(
    repeatable,
  )
}

export function allowHostOption(who: string): Option<'--allow-host <HOST>', undefined, undefined, string[]> {
  const help = `a HOST or HOST:PORT that ${who} can reach in the sandbox, or '*' for all; repeatable`
  return new Option('--allow-host <HOST>', help).argParser((value: string, earlier: string[] | undefined) => {
    const { data, error } = allowedHostSchema.array().safeParse(value.split(','))
    if (error) throw new InvalidArgumentError(`${error.issues[0]?.message}.`)
    return [...(earlier ?? []), ...data]
  })
}
