import { onTestFinished } from 'vitest'
import { scratchFolder } from './scratch.js'
import { startProvider, type ProviderScript, type StubProvider } from './stub-provider.js'

/** A user's project that sets a GPT arm against a Claude arm, with a stub at which each call costs $1. */
export async function paidProject(
  { tasks, calls }: { tasks: number; calls: number | string },
  script?: ProviderScript,
): Promise<{ cwd: string; env: Record<string, string>; provider: StubProvider }> {
  const provider = await startProvider(script)
  onTestFinished(provider.close)
  const rates = { input: 1000, output: 0 }
  const cwd = scratchFolder({
    'intentbench.config.mjs': `export default ${JSON.stringify({ prices: { g: rates, 'direct:anthropic/c': rates } })}`,
    's.suite.ts': `
import { experiment } from 'intentbench'

async function run(_task, trial) {
  for (let turn = 0; turn < ${calls}; turn++) await trial.chat({ messages: [{ role: 'user', content: 'Turn ' + turn }] })
}
experiment('paid', {
  tasks: Array.from({ length: ${tasks} }, (_, n) => ({ id: 't' + n })),
  arms: { gpt: { model: 'g', run }, claude: { model: 'direct:anthropic/c', run } },
  score: () => ({ passed: true }),
})
`,
  })
  return { cwd, env: provider.env, provider }
}
