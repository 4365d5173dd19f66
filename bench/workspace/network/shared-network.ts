import type { HostRule } from './hosts.js'
import { PrivateNetwork } from './private-network.js'
import { HostProxy, type Observer } from './proxy.js'

/** One network for commands that must reach each other's ports. What one of them may reach outside, all may. */
export class SharedNetwork {
  /** For a backend with no private network: the ports that belonged to others before these commands began. */
  readonly foreignPorts: readonly number[] | undefined
  readonly #rules: HostRule[] = []
  #observer: Observer = {}
  readonly #proxy = new HostProxy(this.#rules, {
    onRefused: (host) => this.#observer.onRefused?.(host),
    onReached: () => this.#observer.onReached?.(),
  })
  #network: PrivateNetwork | undefined
  #lastJoin: Promise<unknown> = Promise.resolve()

  constructor(foreignPorts?: readonly number[]) {
    this.foreignPorts = foreignPorts
  }

  join(hosts: readonly HostRule[], observer: Observer): ReturnType<PrivateNetwork['connect']> {
    const isKnown = ({ host, port }: HostRule): boolean =>
      this.#rules.some((rule) => rule.host === host && rule.port === port)
    this.#rules.push(...hosts.filter((rule) => !isKnown(rule)))
    this.#observer = observer
    const network = (this.#network ??= PrivateNetwork.take())
    const joined = this.#lastJoin.then(() => network.connect(this.#rules, this.#proxy))
    this.#lastJoin = joined.catch(() => {})
    return joined
  }

  /** Call it after its commands were killed. It may be called twice. */
  close(): void {
    const network = this.#network
    this.#network = undefined
    this.#proxy.close()
    void this.#lastJoin.then(() => network?.release())
  }
}
