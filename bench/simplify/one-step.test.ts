import { expect, test } from 'vitest'
import { runCli } from '../testing/cli.js'
import { scratchFolder } from '../testing/scratch.js'
import { measureFolders } from './metrics/folders.js'

test("a package script gets its runner's flags for a report", async () => {
  const tree = (name, source) => ({
    [`${name}/package.json`]: '{"scripts": {"test": "node --test"}}',
    [`${name}/a.js`]: source,
    [`${name}/a.test.js`]: `require('node:test')('loads', () => { require('./a.js') })`,
  })
  const cwd = scratchFolder({ ...tree('old', 'void 0\nvoid 0\n'), ...tree('new', 'void 0\n') })
  const flags = ['--baseline', 'old', '--candidate', 'new', '--load-probe', 'off', '--json']
  const { stdout } = await runCli(['simplify', ...flags, '--test', 'VAR=x npm test'], { cwd })
  expect(JSON.parse(stdout)).toMatchObject({ decision: 'accepted' })
})

test('deleting a Cypress test saves no line', async () => {
  const product = { 'src/login.js': 'login()\n' }
  const before = scratchFolder({ ...product, 'src/login.cy.js': 'one()\ntwo()\n' })
  expect(await measureFolders(before, scratchFolder(product))).toMatchObject({ physicalLinesDelta: 0 })
})

test('product code in a test folder is measured, and a helper that only the candidate imports is not', async () => {
  const index = `import './test/client.js';`
  const before = { 'src/index.js': index, 'src/test/client.js': 'a()\nb()\n', 'test/helper.js': 'c()\n' }
  const after = { ...before, 'src/index.js': `${index} import '../test/helper.js'`, 'src/test/client.js': 'a()\n' }
  expect(await measureFolders(scratchFolder(before), scratchFolder(after))).toMatchObject({ physicalLinesDelta: -1 })
})
