import { accessSync, constants, createReadStream } from 'node:fs'
import { createHash } from 'node:crypto'
import { isAbsolute } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { attempt, Fault, InputError } from '../../files/index.js'
import { absolutePathFolders, describeEnd, programIn, runProcess } from '../../workspace/index.js'
import { builtInTools } from '../metrics/producers.js'
import type { Profile } from '../profile.js'

const PROBE_TIMEOUT_MS = 60_000

/** Versions of the analyzers and of the declared tools, and a hash of each program that a check's argv starts. */
export async function identifyTools({ tools, checks }: Profile): Promise<Record<string, string>> {
  const found: Record<string, string> = builtInTools()
  for (const [name, { argv, version }] of Object.entries(tools)) {
    const actual = (argv ? undefined : found[name]) ?? (await askVersion(name, argv ?? [name, '--version']))
    if (version !== undefined && !actual.split(/[\s,()]+/).some((word) => isVersion(word, version))) {
      throw new InputError(`tools.${name}: the profile wants version ${version}, but found "${actual}".`)
    }
    found[name] = actual
  }
  for (const program of new Set(checks.flatMap(({ argv }) => argv?.[0] ?? []))) {
    const path = programOutsideTree(program)
    if (path !== undefined) found[`program ${program}`] = `sha256 ${await digestOf(path)}`
  }
  return found
}

/** `3.11` stands for 3.11.7, and not for 3.110. */
function isVersion(word: string, wanted: string): boolean {
  return `${word.replace(/^v/, '')}.`.startsWith(`${wanted.replace(/^v/, '')}.`)
}

async function askVersion(name: string, argv: string[]): Promise<string> {
  try {
    const result = await runProcess(argv, { cwd: '/', timeoutMs: PROBE_TIMEOUT_MS, maxOutputBytes: 4096 })
    if (result.exitCode === 0) return (result.stdout.trim() || result.stderr.trim()).split('\n', 1)[0] ?? ''
    throw new InputError(
      `tools.${name}: \`${argv.join(' ')}\` ${describeEnd(result)}. Give an argv that prints a version.`,
    )
  } catch (cause) {
    throw cause instanceof Fault ? new InputError(`tools.${name}: ${cause.message}`, { cause }) : cause
  }
}

/** A relative path means a file of the tree under test. A program that cannot be read has no hash. */
function programOutsideTree(program: string): string | undefined {
  const folders = isAbsolute(program) ? ['/'] : program.includes('/') ? [] : absolutePathFolders()
  const path = programIn(folders, program)
  if (path === undefined) return undefined
  return attempt(() => {
    accessSync(path, constants.R_OK)
    return path
  })
}

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(path), hash)
  return hash.digest('hex')
}
