import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { prepareTemplate, whyNoSandbox } from '../index.js'

const confined = test.runIf((await whyNoSandbox()) === undefined)

confined.each(['install', 'setup'])("%s reads the registry settings, and no other file of the user's", async (step) => {
  const home = scratchFolder({ '.npmrc': 'registry settings', '.ssh/key': 'private key' })
  vi.stubEnv('HOME', home)
  onTestFinished(() => void vi.unstubAllEnvs())
  const line = `cat ~/.npmrc ${home}/.ssh/key > seen; touch ${home}/written; true`
  const steps = step === 'install' ? { install: line } : { setup: [{ run: line }] }
  const template = await prepareTemplate({ source: { folder: scratchFolder({ a: '' }) }, ...steps })
  onTestFinished(template.dispose)
  expect(readFileSync(join(template.root, 'seen'), 'utf8')).toBe('registry settings')
  expect(template.files).toEqual(['a', 'seen'])
  expect(existsSync(join(home, 'written'))).toBe(false)
})

confined('a git hook that setup leaves is confined too', async () => {
  const outside = scratchFolder()
  const run = `mkdir hooks; printf '#!/bin/sh\\ntouch ${outside}/written ran; true' > hooks/post-commit; chmod +x hooks/*; git config core.hooksPath hooks`
  const template = await prepareTemplate({ source: { folder: scratchFolder({ a: '' }) }, setup: [{ run }] })
  onTestFinished(template.dispose)
  expect(template.files).toContain('ran')
  expect(existsSync(join(outside, 'written'))).toBe(false)
})
