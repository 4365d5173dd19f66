import { basename, dirname, resolve } from 'node:path'
import { InputError, readText } from '../../files/index.js'
import { fingerprint, listSome, rememberSecrets } from '../../text/index.js'
import { pickEnvironment } from '../../workspace/index.js'
import { fingerprintFiles, readFolder, type ArmFiles } from './folder.js'
import type { SetupKeys } from './keys.js'
import { readServers, type Servers } from './servers.js'
import { readSkills, type Skill } from './skills.js'

/** What an arm gives its agent, with the files read. */
export interface Setup {
  /** `name` is that of the user's file. */
  instructions: { name: string; text: string } | undefined
  skills: Skill[]
  servers: Servers
  /** Where a server's script may lie, if the copy lacks it. */
  serverFolders: string[]
  effort: string | undefined
  files: ArmFiles
  args: string[]
  env: Record<string, string>
  mayAsk: boolean
}

/** Where in a repository a program finds what an arm can test. */
export interface Places {
  /** The files and folders from which it loads instructions at the start. An arm's are written to the first. */
  instructions: [string, ...string[]]
  /** An arm's skills go in the first folder. Absent when it has no skills. */
  skills?: [string, ...string[]]
  /** Its settings files, their table of servers, and what stands before a server's name in that of a tool. */
  mcp?: { files: string[]; key: string; prefix: string }
}

const SECRET_NAME = /KEY$|TOKEN$|SECRET|PASSWORD/i
const WORD = /(?:"(?:[^"\\]|\\[^])*"|'[^']*'|\\[^]|[^\s"'\\])+/g

export function readSetup(keys: SetupKeys & { instructions?: string }, agentEnv: readonly string[] = []): Setup {
  const { instructions, skills, mcp, files, args = [] } = keys
  const env = variablesOf(keys.env ?? {})
  rememberSecrets(Object.entries(env).flatMap(([name, value]) => (SECRET_NAME.test(name) ? [value] : [])))
  return {
    instructions:
      instructions === undefined
        ? undefined
        : { name: basename(instructions), text: readText(instructions, { what: 'instruction file' }) },
    skills: skills === undefined ? [] : readSkills(skills),
    servers: mcp === undefined ? {} : readServers(mcp, { ...pickEnvironment(agentEnv), ...env }),
    serverFolders: mcp === undefined ? [] : [dirname(resolve(mcp)), resolve('.')],
    effort: keys.effort?.toLowerCase(),
    files: files === undefined ? new Map() : readFolder(files, 'files'),
    args: typeof args === 'string' ? wordsOf(args, 'args') : args,
    env,
    mayAsk: keys.ask === 'user',
  }
}

/** What reports list and `--resume` compares. A variable's value may be a secret, so only its hash shows. */
export function describeSetup({ skills, servers, effort, files, args, env, mayAsk }: Setup): Record<string, string> {
  const named = (names: string[], content: unknown): string | undefined =>
    names.length > 0 ? `${listSome(names)} ${fingerprint(content)}` : undefined
  const shown = {
    skills: named(
      skills.map(({ name }) => name),
      skills.map((skill) => [skill.folder, fingerprintFiles(skill.files)]),
    ),
    mcp: named(Object.keys(servers), servers),
    effort,
    files: named([...files.keys()], fingerprintFiles(files)),
    args: args.length > 0 ? JSON.stringify(args) : undefined,
    env: named(Object.keys(env), env),
    ask: mayAsk ? 'user' : undefined,
  }
  return Object.fromEntries(Object.entries(shown).flatMap(([key, value]) => (value ? [[key, value]] : [])))
}

function variablesOf(given: NonNullable<SetupKeys['env']>): Record<string, string> {
  if (typeof given !== 'string')
    return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, String(value)]))
  const pairs = wordsOf(given, 'env').map((word, index) => {
    const [, name, value = ''] = /^([A-Za-z_]\w*)=([^]*)$/.exec(word) ?? []
    if (name !== undefined) return [name, value] as const
    throw new InputError(`env: word ${index + 1} is not NAME=VALUE. Put a value that has spaces in quotes.`)
  })
  return Object.fromEntries(pairs)
}

/** Splits as a shell does, and expands nothing: `-c 'a b'` is two words. */
function wordsOf(line: string, key: string): string[] {
  if (line.replaceAll(WORD, '').trim() !== '') throw new InputError(`${key}: a quote is not closed. Close it.`)
  return (line.match(WORD) ?? []).map((word) =>
    word.replaceAll(
      /"((?:[^"\\]|\\[^])*)"|'([^']*)'|\\([^])/g,
      (_all, double?: string, single?: string, escaped?: string) =>
        double?.replaceAll(/\\(["\\$`])/g, '$1') ?? single ?? escaped ?? '',
    ),
  )
}
