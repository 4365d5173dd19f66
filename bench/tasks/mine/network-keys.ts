import { ALL_HOSTS } from '../../workspace/index.js'

/** What a mined task keeps of these flags. `*` opens the network to its checks alone: an agent could find the real fix. */
export function networkKeys(flags: { network?: boolean | undefined; allowHost?: string[] | undefined }): {
  network: boolean | undefined
  allow_hosts?: string[]
} {
  const { network, allowHost = [] } = flags
  const named = allowHost.filter((host) => host !== ALL_HOSTS)
  return { network: allowHost.includes(ALL_HOSTS) || network, ...(named.length > 0 && { allow_hosts: named }) }
}
