import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { isInside } from '../paths.js'
import { InPlace } from './in-place.js'
import { seatbeltPolicy } from './seatbelt.js'

/** Reads a policy as Seatbelt does: the last line for this operation that covers the path decides. */
function allowed(policy: string, operation: string, path: string) {
  const covers = (line: string) =>
    line.includes(` ${operation} `) &&
    [...line.matchAll(/\(subpath ("(?:[^"\\]|\\.)*")\)/g)].some(([, folder]) => isInside(JSON.parse(folder), path))
  return policy.split('\n').findLast(covers)?.startsWith('(allow') ?? false
}

async function policyFor(access = {}, cwd = 'copy') {
  const home = scratchFolder({ [`${cwd}/a`]: '', '.ssh/key': '', 'bench/check': '', 'bench/solutions/helpers/b': '' })
  const readOnly = ['bench', 'bench/solutions/helpers'].map((path) => join(home, path))
  const hidden = [join(home, 'bench/solutions')]
  const inPlace = new InPlace({ cwd: join(home, cwd), env: { HOME: home }, access: { readOnly, hidden, ...access } })
  onTestFinished(() => inPlace.close())
  const confinement = await inPlace.prepare()
  return { home, env: confinement.env, policy: seatbeltPolicy(confinement, home) }
}

test('the policy denies by default, and denies the home and the answers', async () => {
  const { home, policy } = await policyFor()
  const paths = ['copy/a', '.ssh/key', 'bench/check', 'bench/solutions/a', 'bench/solutions/helpers/b']
  const where = (operation: string) => paths.filter((path) => allowed(policy, operation, join(home, path)))
  expect(policy).toMatch(/^\(version 1\)\n\(deny default\)\n/)
  expect(where('file-read-data')).toEqual(['copy/a', 'bench/check', 'bench/solutions/helpers/b'])
  expect(where('file-write*')).toEqual(['copy/a'])
})

test("a folder's name cannot add a rule", async () => {
  const name = 'a\\")) (allow default) (("'
  const { home, policy } = await policyFor({}, name)
  expect(policy.replace(/"(?:[^"\\]|\\.)*"/g, '')).not.toContain('allow default')
  expect(allowed(policy, 'file-write*', join(home, name, 'a'))).toBe(true)
})

test('the policy leads out only to loopback, where the proxy is open and low ports are not', async () => {
  const { policy, env } = await policyFor({ allowHosts: ['model.test'] })
  expect(policy).toContain('(allow network-outbound (remote ip "localhost:*"))')
  expect(policy).toContain('(deny network-outbound (remote ip "localhost:443"))')
  expect(policy).not.toContain(`"localhost:${new URL(env['HTTPS_PROXY']).port}"`)
  expect(policy).not.toContain('"*:*"')
  expect((await policyFor({ allowHosts: ['*'] })).policy).toContain('(remote ip "*:*")')
})
