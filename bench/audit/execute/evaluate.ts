import { relative, resolve } from 'node:path'
import { bundle, NotExecutable, runJob, toCommonJs, type Job } from '../../differential/index.js'
import { messageOf, programText } from '../../files/index.js'
import { canonicalJson } from '../../text/index.js'
import { sandboxFor, runProcess, type SandboxMode } from '../../workspace/index.js'
import { outcomeSchema } from '../result.js'
import { importsOf, refuseIgnored } from './ignored-imports.js'
import type { Evaluate } from './search.js'
import { sharedJavaScript, sharedPython } from './shared-code.js'
import { runtimeOf, type Target } from './targets.js'

export interface Contest {
  root: string
  target: Target
  /** The text of the target's file. */
  source: string
  reconstructions: { source: string; adapter: string }[]
}

export interface EvaluatorOptions {
  /** An empty folder to run in. */
  cwd: string
  sandbox: SandboxMode
  signal: AbortSignal | undefined
}

const LIMITS = { callMs: 2000, loadMs: 10_000, batchMs: 60_000 }

/** Runs the real code and the reconstructions in a child process, a batch of inputs at a time. */
export async function evaluatorFor(contest: Contest, { cwd, sandbox, signal }: EvaluatorOptions): Promise<Evaluate> {
  const { confinesFiles, blocksNetwork } = (await sandboxFor(sandbox)).capabilities
  const confined = confinesFiles && blocksNetwork
  const job = runtimeOf(contest.target.file) === 'Python' ? pythonJob(contest) : javascriptJob(contest, confined)
  return async (inputs) => {
    const [real, twin, ...others] = await runJob({ ...job, inputs }, outcomeSchema, (command, given) =>
      runProcess(command, { ...given, cwd, signal, sandbox: { mode: sandbox, readOnly: [contest.root] } }),
    )
    if (!real || 'problem' in real) throw new NotExecutable(`the real code cannot run on its own: ${real?.problem}`)
    if (canonicalJson(real) !== canonicalJson(twin))
      throw new NotExecutable('the real code gives different results for one input')
    return real.outcomes.map((outcome, index) => ({
      real: outcome,
      reconstructions: others.map((column) => ('outcomes' in column ? (column.outcomes[index] ?? null) : null)),
    }))
  }
}

function pythonJob({ root, target: { file, name }, reconstructions }: Contest): Job {
  refuseIgnored(root, importsOf(root, file))
  const real = { file, name }
  const harness = `${sharedPython()}
${programText('audit/harness.py')}`
  return { runtime: 'Python', harness, root, programs: [real, real, ...reconstructions], ...LIMITS }
}

function javascriptJob({ root, target, source, reconstructions }: Contest, confined: boolean): Job {
  const path = resolve(root, target.file)
  const modules = unlessUnreadable(() => bundle(root, path, source))
  const imports = Object.keys(modules).filter((module) => module !== path)
  refuseIgnored(
    root,
    imports.map((module) => relative(root, module)),
  )
  const [owner = '', method] = target.name.split('.')
  const real = { module: modules[path], entry: `__bind(${ownerExpression(owner)}, ${JSON.stringify(method)})` }
  const rebuilt = reconstructions.map(({ source: code, adapter }) => ({
    module: { path: '/reconstruction.ts', links: {}, code: orNothing(`${code}\n;const __adapter = ${adapter}`) },
    entry: '__adapter',
  }))
  const harness = `${sharedJavaScript()}
${programText('audit/harness.js')}`
  return { runtime: 'JavaScript', harness, modules, confined, programs: [real, real, ...rebuilt], ...LIMITS }
}

/** The value of a top-level name, however the module holds it. */
function ownerExpression(name: string): string {
  return name === 'default'
    ? '(module.exports.default ?? module.exports)'
    : `(typeof ${name} === 'undefined' ? module.exports.${name} : ${name})`
}

function unlessUnreadable<Result>(read: () => Result): Result {
  try {
    return read()
  } catch (cause) {
    throw new NotExecutable(`the real code does not compile on its own: ${messageOf(cause)}`, { cause })
  }
}

/** A reconstruction that does not compile simply has no answers. */
function orNothing(source: string): string {
  try {
    return toCommonJs(source, 'reconstruction.ts')
  } catch {
    return ''
  }
}
