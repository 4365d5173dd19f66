import { expect, test } from 'vitest'
import { scratchRepository } from '../../testing/repository.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { loadTasks } from '../format/load.js'
import { measureChange } from '../measure/change.js'
import { mineTasks } from './mine.js'

const START = {
  'src/index.js': `require('./test/client.js')\n`,
  'src/test/client.js': 'old\n',
  'test/words.js': 'old\n',
  'test/all.sh': 'true\n',
}

async function mined(change) {
  const [repo, out] = [scratchRepository(), scratchFolder()]
  repo.commit('Start', START)
  repo.commit('Fix it', change)
  const options = { test: 'sh test/all.sh', limit: 1, maxCommits: 1, timeout: 60, sandbox: 'off' } as const
  return { out, ...(await mineTasks({ repo: repo.root, out, ...options })) }
}

test('product code in a test folder is part of the solution, so half a fix fails', async () => {
  const half = { 'src/index.js': `${START['src/index.js']}// fixed\n` }
  const whole = { ...half, 'src/test/client.js': 'fixed\n' }
  const check = 'grep -q fixed src/index.js && grep -q fixed src/test/client.js test/words.js\n'
  const [task] = loadTasks((await mined({ ...whole, 'test/all.sh': check })).out)
  const passes = async (files) =>
    (await measureChange(task, (folder) => writeFiles(folder, files), { sandbox: 'off' })).passed
  const cheat = { 'src/index.js': `require('../test/words.js') // fixed\n`, 'test/words.js': 'fixed\n' }
  expect([await passes(whole), await passes(half), await passes(cheat)]).toEqual([true, false, false])
})

test('a commit that turns a helper into product code is dropped', async () => {
  const { dropped } = await mined({
    'src/index.js': `require('../test/words.js')\n`,
    'test/words.js': 'new\n',
    'test/all.sh': 'grep -q words src/index.js\n',
  })
  expect(dropped).toMatchObject([{ reason: 'it turns a test file into product code', detail: 'test/words.js' }])
})
