import { expect, onTestFinished, test, vi } from 'vitest'
import { idleMeter } from '../../testing/stub-model.js'
import { connect } from './model.js'

test('a variable that the command gets is part of what the cache is keyed by', async () => {
  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv('MOCK_BACKEND', undefined)
  const settingsWith = async (value: string) => {
    vi.stubEnv('LLM', value)
    return (await connect({ command: 'ask', commandEnv: ['LLM'], concurrency: 1 }, idleMeter())).settings
  }
  expect(await settingsWith('small')).not.toEqual(await settingsWith('large'))
})
