import { expect, test } from 'vitest'
import { allowedHostSchema, allows, parseHost } from './hosts.js'

test.each([
  ['Example.COM', 'example.com', 8443, true],
  ['example.com', 'api.example.com', 443, false],
  ['example.com:443', 'example.com', 80, false],
  ['*.example.com', 'api.example.com', 443, true],
  ['*.example.com', 'badexample.com', 443, false],
  ['localhost:5432', '::1', 5432, true],
  ['[::1]:5432', '127.0.0.2', 5432, false],
])('%s allows %s at %d: %s', (rule, host, port, expected) => {
  expect(allows([parseHost(rule)], { host, port })).toBe(expected)
})

test.each(['', 'https://example.com', 'example.com/a', 'a:0', 'a:65536', 'a b', '*:80'])('%j is no host', (text) => {
  expect(allowedHostSchema.safeParse(text).error?.message).toContain('Write HOST or HOST:PORT')
})
