import { memoize } from '../../text/index.js'
import { runProcess, withScratch } from '../../workspace/index.js'

/** The version that a program gives. It is asked once, in an empty home and with no key. */
export const versionOf: (program: string) => Promise<string | undefined> = memoize((program) =>
  ask(program).catch(() => undefined),
)

async function ask(program: string): Promise<string | undefined> {
  return withScratch('home', async (home) => {
    const { stdout } = await runProcess([program, '--version'], { cwd: home, env: { HOME: home }, timeoutMs: 90_000 })
    return /\d+\.\d+[\w.+-]{0,40}/.exec(stdout)?.[0]
  })
}
