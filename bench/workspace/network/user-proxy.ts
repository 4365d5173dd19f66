import { isLoopback, type Address } from './hosts.js'

/** Names for this machine that are no address to listen on. */
const HERE = /^(?:0\.0\.0\.0|::|.+\.localhost)$/

/** The URL of the user's own proxy, if the environment sends requests for this address through one. */
export function proxyFor({ host, port }: Address, secure: boolean, env: NodeJS.ProcessEnv): string | undefined {
  const setting = (name: string): string => env[name] || env[name.toUpperCase()] || ''
  const isExcepted = (entry: string): boolean => {
    const name = entry.replace(/^\*?\./, '')
    return entry === '*' || [host, `${host}:${port}`].some((own) => own === name || own.endsWith(`.${name}`))
  }
  const exceptions =
    setting('no_proxy')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? []
  const proxy = setting(secure ? 'https_proxy' : 'http_proxy') || setting('all_proxy')
  if (proxy === '' || isLoopback(host) || HERE.test(host) || exceptions.some(isExcepted)) return undefined
  return proxy.includes('://') ? proxy : `http://${proxy}`
}
