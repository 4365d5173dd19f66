import { allows, listeningPorts, parseHost } from './hosts.js'

const MOST_HOSTS = 50
const SAYS_REFUSED = /refused|EACCES|denied|(?:failed to|couldn't|could not|cannot) connect/i
const LOOPBACK_PORT = /(?:localhost|127\.0\.0\.1|::1\]?)(?::| port |', port=|', )(\d{2,5})\b/g

/** Where the commands of one trial tried to go. */
export class Traffic {
  readonly #refused = new Set<string>()
  #reachedAny = false

  readonly onReached = (): void => {
    this.#reachedAny = true
  }

  readonly onRefused = (host: string): void => {
    if (this.#refused.size < MOST_HOSTS) this.#refused.add(host.slice(0, 260))
  }

  get refused(): string[] {
    return [...this.#refused].toSorted()
  }

  /** A host was refused, and none was reached. */
  get wasCutOff(): boolean {
    return this.#refused.size > 0 && !this.#reachedAny
  }

  /** The kernel refuses a port on loopback without telling us. So this takes a command's word, if a server is there. */
  noteRefusedPorts(output: string, allowHosts: readonly string[]): void {
    const complaints = output.split('\n').filter((line) => SAYS_REFUSED.test(line))
    const named = complaints.flatMap((line) => [...line.matchAll(LOOPBACK_PORT)].map(([, port]) => Number(port)))
    if (named.length === 0) return
    const rules = allowHosts.flatMap((text) => parseHost(text) ?? [])
    for (const port of listeningPorts()) {
      if (named.includes(port) && !allows(rules, { host: 'localhost', port })) this.onRefused(`127.0.0.1:${port}`)
    }
  }
}
