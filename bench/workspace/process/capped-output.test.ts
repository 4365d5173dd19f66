import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { CappedOutput } from './capped-output.js'

test('the cap does not depend on how the output was cut into chunks', () => {
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[a-z]{0,30}$/)), fc.nat(40), (chunks, limit) => {
      const output = new CappedOutput(limit)
      for (const chunk of chunks) output.add(Buffer.from(chunk))
      const all = chunks.join('')
      const [head, tail] = [all.slice(0, Math.ceil(limit / 2)), all.slice(all.length - Math.floor(limit / 2))]
      expect(output.text()).toBe(
        all.length <= limit ? all : `${head}\n[… ${all.length - limit} bytes left out …]\n${tail}`,
      )
    }),
    { seed: 1 },
  )
})

test('no cut splits a secret', () => {
  const key = 'Q7ZR2LMX9VTB4KPW8SYD'
  vi.stubEnv('A_KEY', key)
  onTestFinished(() => void vi.unstubAllEnvs())
  for (let limit = 0; limit < 70; limit++) {
    const output = new CappedOutput(limit)
    output.add(Buffer.from(`aaaaa${key}${'b'.repeat(30_000)}${key}ccccc`))
    expect(output.text().replaceAll(key, '')).toMatch(/^a*b*\n\[.*\]\nb*c*$/)
  }
})
