import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import { ALL_HOSTS, allowedHostSchema } from '../workspace/index.js'

/** `--allow-host`, for any command that runs `who`. */
export function allowHostOption(who: string): Option<'--allow-host <HOST>', undefined, undefined, string[]> {
  const help = `a HOST or HOST:PORT that ${who} can reach in the sandbox, or '*' for all; repeatable`
  return new Option('--allow-host <HOST>', help).argParser((value: string, earlier: string[] = []) => {
    const { data, error } = allowedHostSchema.array().safeParse(value.split(','))
    if (error) throw new InvalidArgumentError(`${error.issues[0]?.message}.`)
    return [...earlier, ...data]
  })
}

/** What a mined task keeps of these flags. `*` opens the network to its checks alone: an agent could find the real fix. */
export function networkKeys(flags: { network?: boolean | undefined; allowHost?: string[] | undefined }): {
  network: boolean | undefined
  allow_hosts?: string[]
} {
  const { network, allowHost = [] } = flags
  const named = allowHost.filter((host) => host !== ALL_HOSTS)
  return { network: allowHost.includes(ALL_HOSTS) || network, ...(named.length > 0 && { allow_hosts: named }) }
}
