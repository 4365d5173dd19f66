import { expect, test } from 'vitest'
import { addressOf } from './hosts.js'
import { proxyFor } from './user-proxy.js'

const env = {
  https_proxy: 'secure.invalid:3128',
  ALL_PROXY: 'http://all.invalid',
  HTTP_PROXY: '',
  NO_PROXY: '.Inner.invalid, one.invalid:8443',
}

test.each([
  ['https://model.invalid', 'http://secure.invalid:3128'],
  ['http://model.invalid', 'http://all.invalid'],
  ['https://one.invalid', 'http://secure.invalid:3128'],
  ['https://winner.invalid', 'http://secure.invalid:3128'],
  ['https://one.invalid:8443', undefined],
  ['https://a.inner.invalid', undefined],
  ['https://[::1]:8080', undefined],
  ['http://0.0.0.0:8080', undefined],
  ['http://model.localhost', undefined],
])('%s is reached through %s', (url, proxy) => {
  expect(proxyFor(addressOf(url), url.startsWith('https:'), env)).toBe(proxy)
})
