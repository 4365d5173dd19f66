import { expect, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { runIn } from '../process/process.js'
import { whyUnusable } from './canary.js'
import { landlock } from './landlock.js'

test.runIf((await whyUnusable(landlock)) === undefined)("git works without the system's settings", async () => {
  const line = 'git init -q && git status -s && echo $GIT_CONFIG_NOSYSTEM'
  const result = await runIn(landlock, {}, line, { cwd: scratchFolder(), timeoutMs: 60_000 })
  expect(result).toMatchObject({ exitCode: 0, stdout: '1\n' })
})
