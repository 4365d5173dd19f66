import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { toolchainPaths } from './toolchain.js'

test("a prefix on PATH shows its OpenSSL's settings, and no private key", () => {
  const prefix = scratchFolder({ 'bin/node': '', 'ssl/openssl.cnf': '', 'ssl/private/key.pem': '' })
  const shown = toolchainPaths({ PATH: join(prefix, 'bin') }).filter((path) => path.startsWith(prefix))
  expect(shown).toEqual([join(prefix, 'bin'), join(prefix, 'ssl/openssl.cnf')])
})
