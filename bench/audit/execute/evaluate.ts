import { resolve } from 'node:path'
import { z } from 'zod'
import { Fault, MEBIBYTE, messageOf, programPath, programText } from '../../files/index.js'
import { canonicalJson } from '../../text/index.js'
import { describeEnd, sandboxFor, runProcess, type SandboxMode } from '../../workspace/index.js'
import { outcomeSchema } from '../result.js'
import { bundle, toCommonJs } from './bundle.js'
import { NotExecutable, type Evaluate } from './search.js'
import { sharedJavaScript } from './shared-code.js'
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

interface Launch {
  command: string[]
  job: { programs: unknown[] } & Record<string, unknown>
}

const LIMITS = { callMs: 2000, loadMs: 10_000, longestResult: 20_000 }
const BATCH_MS = 60_000
const columnsSchema = z.array(
  z.union([z.object({ outcomes: z.array(outcomeSchema) }), z.object({ problem: z.string() })]),
)

/** Runs the real code and the reconstructions in a child process, a batch of inputs at a time. */
export async function evaluatorFor(contest: Contest, options: EvaluatorOptions): Promise<Evaluate> {
  const { confinesFiles, blocksNetwork } = (await sandboxFor(options.sandbox)).capabilities
  const confined = confinesFiles && blocksNetwork
  const launch =
    runtimeOf(contest.target.file) === 'Python' ? pythonLaunch(contest) : javascriptLaunch(contest, confined)
  return async (inputs) => {
    const [real, twin, ...others] = await runBatch(launch, inputs, contest.root, options)
    if (!real || 'problem' in real) throw new NotExecutable(`the real code cannot run on its own: ${real?.problem}`)
    if (canonicalJson(real) !== canonicalJson(twin))
      throw new NotExecutable('the real code gives different results for one input')
    return real.outcomes.map((outcome, index) => ({
      real: outcome,
      reconstructions: others.map((column) => ('outcomes' in column ? (column.outcomes[index] ?? null) : null)),
    }))
  }
}

async function runBatch(
  { command, job }: Launch,
  inputs: unknown[][],
  root: string,
  { cwd, sandbox, signal }: EvaluatorOptions,
): Promise<z.infer<typeof columnsSchema>> {
  const result = await runProcess(command, {
    cwd,
    signal,
    stdin: JSON.stringify({ ...job, ...LIMITS, inputs }),
    env: { PYTHONHASHSEED: '0' },
    timeoutMs: BATCH_MS,
    maxOutputBytes: 32 * MEBIBYTE,
    sandbox: { mode: sandbox, readOnly: [root, programPath('audit')] },
  }).catch((error: unknown) => {
    throw error instanceof Fault ? new NotExecutable(`${command[0]} cannot be started here`, { cause: error }) : error
  })
  try {
    return columnsSchema
      .length(job.programs.length)
      .parse(JSON.parse(result.stdout.slice(result.stdout.lastIndexOf('\n'))))
  } catch (cause) {
    throw new NotExecutable(`the process that ran the code ${describeEnd(result)} with no result`, { cause })
  }
}

function pythonLaunch({ root, target: { file, name }, reconstructions }: Contest): Launch {
  const real = { file, name }
  return {
    command: ['python3', '-B', programPath('audit/runner.py')],
    job: { root, programs: [real, real, ...reconstructions] },
  }
}

function javascriptLaunch({ root, target, source, reconstructions }: Contest, confined: boolean): Launch {
  const path = resolve(root, target.file)
  const modules = unlessUnreadable(() => bundle(root, path, source))
  const [owner = '', method] = target.name.split('.')
  const real = { module: modules[path], entry: `__bind(${ownerExpression(owner)}, ${JSON.stringify(method)})` }
  const rebuilt = reconstructions.map(({ source: code, adapter }) => ({
    module: { path: '/reconstruction.ts', links: {}, code: orNothing(`${code}\n;const __adapter = ${adapter}`) },
    entry: '__adapter',
  }))
  // Outside the sandbox, Node's own permissions forbid files and processes, and libraries stay unloaded.
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission'
  return {
    command: [
      process.execPath,
      ...(confined ? [] : [permission]),
      '--max-old-space-size=512',
      '-e',
      programText('audit/runner.cjs'),
    ],
    job: {
      modules,
      packages: confined,
      shared: sharedJavaScript(),
      programs: [real, real, ...rebuilt],
    },
  }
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
