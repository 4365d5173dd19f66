// A sandbox starts with an empty home, so Go and Cargo would compile every dependency for every command. They are
// compiled once, in a folder that has none of the project's code, and no trial can write to the result.
import { existsSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt, textIn } from '../../files/index.js'
import { fingerprint } from '../../text/index.js'
import { copyFolder } from '../copy/clone.js'
import { isProjectsOwn } from '../copy/python-layout.js'
import { scanTree } from '../copy/tree.js'
import { runIn } from '../process/process.js'
import type { Access } from '../sandbox/policy.js'
import type { Sandbox } from '../sandbox/sandbox.js'
import { removeTree, withScratch } from '../scratch.js'
import { accessTo, ownCrates } from './downloads.js'

export interface Project {
  root: string
  files: readonly string[]
  /** What its install downloaded, as in a home folder. */
  downloads: string | undefined
  /** Other versions of the project. */
  hidden: readonly string[]
  /** Where caches are kept. */
  store: string
}

/** Folders that copies start from. */
export interface Caches {
  downloads?: string | undefined
  go?: string | undefined
  cargo?: string | undefined
}

export interface AttachedCaches extends Pick<Access, 'readOnly' | 'writable'> {
  env?: Record<string, string>
}

const TIMEOUT_MS = 1_800_000
const GO_IMPORTS = /^import\s*(?:\([^)]*\)|.*)/gm
const CARGO_SETTINGS = /(?:^|\/)(?:Cargo\.(?:toml|lock)|rust-toolchain(?:\.toml)?|\.cargo\/config(?:\.toml)?)$/

/** `go test` also vets what a test imports, and caches that under its own flags. So a test that imports them is built. */
const WARM_GO = `{ echo 'package warm'
  go list -e -f '{{if and .GoFiles (ne .Name "main") (not (or .Error .DepsErrors))}}import _ "{{.ImportPath}}"{{end}}' "$@"
} > list && mv list warm_test.go && go test -c -o /dev/null .`

const warmed = new Map<string, Promise<unknown>>()
let queue: Promise<unknown> = Promise.resolve()

/** A cache that cannot be made is left out: the project's own commands then say what is wrong. */
export async function warmCaches(project: Project, sandbox: Sandbox): Promise<Caches> {
  return { downloads: project.downloads, go: await warmGo(project, sandbox), cargo: await warmCargo(project, sandbox) }
}

async function warmGo(project: Project, sandbox: Sandbox): Promise<string | undefined> {
  const { root, files, downloads, store } = project
  const [manifest] = files
    .filter((path) => /^(?:[^/]+\/)?go\.mod$/.test(path) && isProjectsOwn(path))
    .toSorted((a, b) => a.length - b.length)
  if (manifest === undefined && !files.some((path) => /^[^/]+\.go$/.test(path))) return undefined
  const imports = files
    .filter((path) => path.endsWith('.go') && !/(?:^|\/)(?:vendor|testdata)\//.test(path))
    .flatMap((path) => textIn(join(root, path)).match(GO_IMPORTS) ?? [])
    .flatMap((clause) => clause.match(/(?<=")\w[\w./~-]*(?=")/g) ?? [])
    .filter((name) => name !== 'C' && !/\binternal\b|\.\.\./.test(name))
  const withModules = manifest !== undefined && downloads !== undefined && existsSync(join(downloads, 'go'))
  const cache = join(withModules ? dirname(downloads) : store, 'go-build')
  const settings = withModules ? ['go.mod', 'go.sum'] : []
  const tree = new Map([
    ['go.mod', 'module warm\n'],
    ...settings.map((name) => [name, textIn(join(root, dirname(manifest ?? ''), name))] as const),
  ])
  const names = [...new Set(['testing', ...imports])].filter((name) => withModules || !/^[^/]*\./.test(name)).toSorted()
  await once([cache, [...tree], names], () =>
    inTree(tree, async (cwd) => {
      mkdirSync(cache, { recursive: true })
      writeFileSync(join(cache, '.gitignore'), '*\n')
      await run(['sh', '-c', WARM_GO, 'sh', ...names], { cwd, cache, project, sandbox })
    }),
  )
  return cache
}

/** Each source file is an empty program here. What Cargo makes of those is removed, or it could pass for the project's. */
async function warmCargo(project: Project, sandbox: Sandbox): Promise<string | undefined> {
  const { root, files, downloads } = project
  if (downloads === undefined || !existsSync(join(downloads, '.cargo')) || !files.includes('Cargo.toml'))
    return undefined
  const settings = files
    .filter((path) => CARGO_SETTINGS.test(path))
    .map((path) => [path, textIn(join(root, path))] as const)
  const cache = join(dirname(downloads), `cargo-${fingerprint([settings, project.hidden])}`)
  const stubs = files.filter((path) => path.endsWith('.rs')).map((path) => [path, 'fn main() {}\n'] as const)
  await once([cache], async () => {
    if (existsSync(cache)) return
    await inTree(new Map([...settings, ...stubs]), async (cwd) => {
      await run(['cargo', 'test', '--no-run'], { cwd, project, sandbox })
      const target = join(cwd, 'target')
      const own = madeOf(ownCrates(root, files), target)
      // With none to remove, Cargo failed or keeps its records in a way that we do not know.
      if (own.length === 0) return
      for (const path of own) removeTree(join(target, path))
      const draft = `${cache}.${fingerprint(cwd)}`
      await copyFolder(target, draft)
      attempt(() => renameSync(draft, cache))
      removeTree(draft)
    })
  })
  return existsSync(cache) ? cache : undefined
}

/** Cargo's records of these crates, and whatever bears the names of their files, which may be a later commit's. */
function madeOf(crates: readonly string[], target: string): string[] {
  const entries = [...scanTree(target)]
  const hashes = entries.flatMap(([path]) => {
    const [, crate = '', hash = ''] = /\/\.fingerprint\/([\w-]+)-([\da-f]{16})$/.exec(path) ?? []
    return crates.includes(crate) ? hash : []
  })
  const isOwn = (path: string, kind: string): boolean =>
    hashes.includes(/-([\da-f]{16})[^/]*$/.exec(path)?.[1] ?? '') ||
    (kind === 'folder' ? /(?:^|\/)debug\/(?:incremental|examples)$/ : /(?:^|\/)debug\/[^/]+$/).test(path)
  return hashes.length === 0 ? [] : entries.flatMap(([path, { kind }]) => (isOwn(path, kind) ? path : []))
}

/** Gives the copy at `root` caches of its own in the folder `own`, in place of any that it had. */
export async function attachCaches(
  { downloads, go, cargo }: Caches,
  root: string,
  own: string,
): Promise<AttachedCaches> {
  const { readOnly, env } = accessTo(downloads)
  const gradle =
    downloads !== undefined && existsSync(join(downloads, '.gradle')) ? join(downloads, '.gradle') : undefined
  if (cargo !== undefined && !existsSync(join(root, 'target'))) await copyFolder(cargo, join(root, 'target'))
  if (go === undefined && gradle === undefined) return { readOnly, env }
  removeTree(own)
  mkdirSync(own)
  if (gradle !== undefined) await copyFolder(gradle, (env['GRADLE_USER_HOME'] = join(own, 'gradle')))
  if (go !== undefined) linkEntries(go, (env['GOCACHE'] = join(own, 'go')))
  return { readOnly: [...readOnly, ...(go === undefined ? [] : [go])], writable: [own], env }
}

/** Go needs a cache that it can add to, and only reads the entries that are there. */
function linkEntries(from: string, to: string): void {
  mkdirSync(to)
  for (const [path, { kind }] of scanTree(from)) {
    if (kind === 'folder') mkdirSync(join(to, path))
    else if (path.includes('/')) symlinkSync(join(from, path), join(to, path))
  }
}

/** One at a time, since two would compile the same packages. */
function once(key: unknown, work: () => Promise<void>): Promise<unknown> {
  const name = fingerprint(key)
  const turn = warmed.get(name) ?? (queue = queue.then(work).catch(() => {}))
  warmed.set(name, turn)
  return turn
}

async function inTree(tree: ReadonlyMap<string, string>, work: (folder: string) => Promise<void>): Promise<void> {
  return withScratch('warm', async (folder) => {
    for (const [path, text] of tree) {
      mkdirSync(dirname(join(folder, path)), { recursive: true })
      writeFileSync(join(folder, path), text)
    }
    await work(folder)
  })
}

async function run(
  command: string[],
  { cwd, cache, project, sandbox }: { cwd: string; cache?: string; project: Project; sandbox: Sandbox },
): Promise<void> {
  const { readOnly, env } = accessTo(project.downloads)
  const access = { readOnly, hidden: project.hidden, writable: cache === undefined ? [] : [cache] }
  await runIn(sandbox, access, command, {
    cwd,
    timeoutMs: TIMEOUT_MS,
    env: { ...env, ...(cache && { GOCACHE: cache }) },
  })
}
