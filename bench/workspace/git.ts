import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { InputError, MEBIBYTE, messageOf } from '../files/index.js'
import { shellQuote } from '../text/index.js'
import { pickEnvironment } from './process/environment.js'
import { describeEnd, runProcess, type ProcessOptions } from './process/process.js'

export type GitOptions = Pick<ProcessOptions, 'cwd' | 'stdin' | 'env' | 'signal' | 'sandbox'>

const GIT_TIMEOUT_MS = 600_000

/** Besides `~/.gitconfig`, these can say which of other people's repositories the user trusts (`safe.directory`). */
const NAMES_SETTINGS = /^(?:XDG_CONFIG_HOME|SUDO_UID|GIT_CONFIG_\w+)$/

function settingsOfUser(): Record<string, string> {
  return pickEnvironment(Object.keys(process.env).filter((name) => NAMES_SETTINGS.test(name)))
}

/** The arguments of one git command, or of several that run in turn until one fails. */
type GitCommand = readonly string[] | { steps: readonly (readonly string[])[] }

/** Runs git in a repository that the user or the harness made, never in a trial's copy, and returns what it printed. */
export async function git(command: GitCommand, options: GitOptions): Promise<string> {
  return (await gitBytes(command, options)).toString('utf8')
}

export async function gitBytes(command: GitCommand, options: GitOptions): Promise<Buffer> {
  const steps = 'steps' in command ? command.steps : [command]
  // A shell starts a program several times faster than Node does.
  const line =
    'steps' in command ? steps.map((args) => `git ${args.map(shellQuote).join(' ')}`).join(' && ') : ['git', ...command]
  const chunks: Buffer[] = []
  const result = await runProcess(line, {
    ...options,
    env: { ...(options.env?.['GIT_CONFIG_GLOBAL'] === undefined && settingsOfUser()), ...options.env },
    timeoutMs: GIT_TIMEOUT_MS,
    maxOutputBytes: MEBIBYTE / 256,
    mustStart: true,
    onStdout: (chunk) => chunks.push(chunk),
  })
  if (result.exitCode === 0) return Buffer.concat(chunks)
  const names = steps.map((args) => args.find((word) => /^\w[\w-]*$/.test(word))).join(' or ')
  throw new InputError(`${options.cwd}: git ${names} ${describeEnd(result)}: ${result.stderr.trim()}`)
}

export interface InspectedCommit {
  /** Its full id. */
  commit: string
  shallow: boolean
  objectFormat: string
  /** The repository's folder of objects, from `repo`. */
  objects: string
  /** Where `repo` lies in the repository. */
  prefix: string
}

/** The commit that `ref` names, and the clone that holds it. */
export async function inspectCommit(repo: string, ref: string): Promise<InspectedCommit> {
  const cwd = resolve(repo)
  if (!existsSync(cwd)) throw new InputError(`${repo}: this repository does not exist. Check the path.`)
  const asked = [
    'rev-parse',
    '--is-shallow-repository',
    '--show-object-format',
    '--git-path',
    'objects',
    '--show-prefix',
  ]
  try {
    const facts = await git([...asked, '--verify', '--end-of-options', `${ref}^{commit}`], { cwd })
    const [shallow, objectFormat = '', objects = '', ...rest] = facts.trimEnd().split('\n')
    const commit = rest.pop() ?? ''
    return { commit, shallow: shallow === 'true', objectFormat, objects, prefix: rest.join('\n') }
  } catch (cause) {
    const facts = await git(asked, { cwd }).catch((error: unknown) => {
      if (!messageOf(error).includes('not a git repository')) throw error
      throw new InputError(`${repo}: this is not a git repository. Name a clone, or a folder within one.`, { cause })
    })
    const cure = facts.startsWith('true')
      ? 'This clone is shallow: run `git fetch --unshallow`'
      : 'Check the name, or fetch it'
    throw new InputError(`${repo}: there is no commit ${JSON.stringify(ref)}. ${cure}.`, { cause })
  }
}

/** The full id of the commit that `ref` names. */
export async function resolveCommit(repo: string, ref: string): Promise<string> {
  return (await inspectCommit(repo, ref)).commit
}
