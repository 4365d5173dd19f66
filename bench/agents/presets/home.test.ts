import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { redact } from '../../text/index.js'
import { rememberLogin, writeHome } from './home.js'

function homeWith(content) {
  const login = { from: join(scratchFolder({ auth: JSON.stringify(content) }), 'auth'), to: 'auth' }
  const home = scratchFolder()
  writeHome(home, { args: [], env: {}, login })
  return { home, login, copied: JSON.parse(readFileSync(join(home, 'auth'), 'utf8')) }
}

test("a copied login cannot spend the user's refresh token", () => {
  const { copied } = homeWith({ tokens: { access: 'a', refresh_token: 'once' }, google: { refresh: '1//again' } })
  expect(copied).toEqual({ tokens: { access: 'a', refresh_token: '' }, google: { refresh: '1//again' } })
})

test("a login's tokens are secrets of the whole run, those that it got later too", () => {
  const [first, later] = ['Zx81KqPw02LmVb77Aq', 'Pq19MmRt55XcZa02Lk']
  const { home, login } = homeWith({ access: first })
  writeFiles(home, { auth: JSON.stringify({ access: later }, null, 2) })
  rememberLogin(home, login)
  expect(redact(`${first} ${later}`)).toBe('[redacted] [redacted]')
})
