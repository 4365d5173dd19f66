import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { prepareTemplate } from '../index.js'
import { buildsIn } from './own-builds.js'

const SITE = 'lib/python3.12/site-packages'
const BUNDLE = 'exports.total=t=>t;exports.refund=t=>t;exports.discount=t=>t'
const BYTECODE = '\0\x05totalr\0\x06refund)\x08discount\0'
const PROJECT = {
  'src/cart.ts': 'export function total() {}\nexport const refund = 1\nexport class discount {}',
  'shop/prices.py': 'def total(): ...\ndef refund(): ...\ndef discount(): ...',
  'lib/package.json': '{"name": "inner", "private": true}',
}

test.each([
  ['.build/bundle.js', true, BUNDLE, {}],
  ['.build/a.js.map', true, JSON.stringify({ sourcesContent: [PROJECT['src/cart.ts']] }), {}],
  ['inner/index.js', true, BUNDLE, { 'inner/package.json': PROJECT['lib/package.json'] }],
  ['other/index.js', false, BUNDLE, { 'other/package.json': '{"name": "other"}' }],
  ['.stale/cart.js', true, 'exports.total = exports.refund = 1', {}],
  ['.generated/client.js', false, 'exports.total = 1', {}],
  [`${SITE}/built/a.pyc`, true, BYTECODE, {}],
  [`${SITE}/other/a.pyc`, false, BYTECODE, { [`${SITE}/other-1.dist-info/RECORD`]: 'other/a.py,,' }],
])('%s is a build of the project: %s', (path, isBuild, text, more) => {
  const found = buildsIn(scratchFolder({ [path]: text, ...more }), scratchFolder(PROJECT), Object.keys(PROJECT))
  expect(found).toEqual(isBuild ? [path] : [])
})

test('what is compiled into node_modules shows no commit the code of another', async () => {
  const repo = scratchRepository()
  const commit = repo.commit('First', { 'cart.js': 'exports.total = () => QUESTION\n' })
  const later = repo.commit('Second', { 'cart.js': 'exports.total = () => ANSWER\n' })
  const seen = async (options) => {
    const source = { repo: repo.root, commit }
    const template = await prepareTemplate({
      source,
      history: false,
      sandbox: { mode: 'off' },
      withhold: (all) => all,
      ...options,
    })
    const copy = await template.copy({ sandbox: 'off' })
    return (await copy.run('cat node_modules/*/*', { timeoutMs: 60_000 })).stdout
  }
  const install = "mkdir -p node_modules/built && tr -d ' ' < cart.js > node_modules/built/cart.js"
  const shared = { install, installCache: scratchFolder(), installFrom: { repo: repo.root, commit: later } }
  expect(await seen(shared)).toBe('exports.total=()=>QUESTION\n')
  writeFiles(join(repo.root, 'node_modules'), { 'built/cart.js': 'exports.total=()=>ANSWER', 'dep/a.js': 'kept' })
  expect(await seen({ dependenciesFrom: repo.root })).toBe('kept')
})
