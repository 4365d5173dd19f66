import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { fingerprint } from './hash.js'
import { codeBlock, escapeMarkdown, inlineCode } from './markdown.js'
import { secretRedactor } from './secrets.js'
import { fileNameFor, shellQuote } from './words.js'

test.each([
  ['snake_case +3 p < 1', 'snake_case +3 p < 1'],
  ['- _a_ *b* <i> a|b', '\\- \\_a\\_ \\*b\\* &lt;i&gt; a\\|b'],
  ['1. ![x](y)\n# z', '1\\. !\\[x\\](y) # z'],
])('Markdown stays text: %j', (text, escaped) => {
  expect(escapeMarkdown(text)).toBe(escaped)
})

test('code cannot close its own fence', () => {
  expect(codeBlock('a\n````\n')).toBe('`````\na\n````\n`````')
  expect(inlineCode('a`b')).toBe('`` a`b ``')
})

test('a fingerprint ignores the order of keys, and sees inside maps and functions', () => {
  expect(fingerprint({ a: 1, b: 2 })).toBe(fingerprint({ b: 2, a: 1 }))
  expect(
    new Set([new Map([[1, 2]]), new Map([[1, 3]]), () => 1, () => 2, /a/, /b/].map((each) => fingerprint({ each })))
      .size,
  ).toBe(6)
})

test('keys are removed, and placeholders are left alone', () => {
  const redact = secretRedactor({ OPENAI_API_KEY: 'sk-12345678', OTHER_KEY: 'none', HOME: '/home/somebody' })
  expect(redact('Bearer sk-12345678; none in /home/somebody')).toBe('Bearer [redacted]; none in /home/somebody')
})

test('names become distinct path segments, and words reach a shell unchanged', () => {
  const names = ['a/b', 'a:b', '..', '', 'x'.repeat(300)].map(fileNameFor)
  expect(new Set(names).size).toBe(5)
  expect(names.filter((name) => !/^[\w-]{1,80}$/.test(name))).toEqual([])
  const word = `it's $(true) "x"`
  expect(execFileSync('sh', ['-c', `printf %s ${shellQuote(word)}`], { encoding: 'utf8' })).toBe(word)
})
