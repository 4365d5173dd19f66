import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { allowedHostSchema } from './hosts.js'

/** `--allow-host`, for any command that runs `who`. */
export function allowHostOption(who: string): Option<'--allow-host <HOST>', undefined, undefined, string[]> {
  const help = `a HOST or HOST:PORT that ${who} can reach in the sandbox, or '*' for all; repeatable`
  return new Option('--allow-host <HOST>', help).argParser((value: string, earlier: string[] | undefined) => {
    const { data, error } = allowedHostSchema.array().safeParse(value.split(','))
    if (error) throw new InvalidArgumentError(`${error.issues[0]?.message}.`)
    return [...(earlier ?? []), ...data]
  })
}
