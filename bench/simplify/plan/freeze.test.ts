import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { profileSchema } from '../profile.js'
import { locate } from '../source/locate.js'
import { freeze, refreeze } from './freeze.js'

async function planned(more = (_root: string) => ({})) {
  const root = scratchFolder({
    'old/a.py': 'x = 1\n',
    'new/a.py': 'x = 2\n',
    'checks/golden.txt': '1',
    version: '1.2.3',
  })
  const profile = profileSchema.parse({
    checks: [{ id: 'unit', command: `touch ${root}/ran {junit}` }],
    evaluator_resources: [join(root, 'checks')],
    tools: { engine: { argv: ['cat', join(root, 'version')], version: '1.2' } },
    ...more(root),
  })
  const sources = await locate({ baseline: join(root, 'old'), candidate: join(root, 'new') })
  return { root, plan: (await freeze(profile, sources)).plan }
}

test('planning runs no check, and the plan holds while nothing changes', async () => {
  const { root, plan } = await planned()
  expect(existsSync(join(root, 'ran'))).toBe(false)
  expect(await refreeze(JSON.parse(JSON.stringify(plan)), [])).toMatchObject({ plan })
})

test.each([
  ['old/a.py', /baseline changed .*a\.py/],
  ['new/notes.txt', /candidate changed .*notes\.txt/],
  ['checks/golden.txt', /resource .*checks changed/],
  ['version', /tool engine was 1\.2\.3 and is now 1\.2\.4/],
])('a change to %s is named', async (path, message) => {
  const { root, plan } = await planned()
  writeFiles(root, { [path]: '1.2.4' })
  expect(await refreeze(plan, [])).toEqual({ mismatches: [expect.stringMatching(message)] })
})

test('an edited plan does not hold', async () => {
  const { plan } = await planned()
  plan.profile.rules.api = 'off'
  expect(await refreeze(plan, [])).toEqual({ mismatches: [expect.stringContaining('edited')] })
})

test('a resource inside a tree, and a tool of the wrong version, are refused', async () => {
  await expect(planned((root) => ({ evaluator_resources: [join(root, 'new/a.py')] }))).rejects.toThrow(
    'outside both trees',
  )
  await expect(planned(() => ({ tools: { jscpd: { version: '4.0.5' } } }))).rejects.toThrow('wants version 4.0.5')
})
