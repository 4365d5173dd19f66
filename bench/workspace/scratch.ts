import { spawn, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readlinkSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { Socket } from 'node:net'
import { hostname, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { isMainThread } from 'node:worker_threads'
import { attempt, messageOf, namesIn, StorageError } from '../files/index.js'
import { sha256 } from '../text/index.js'
import { killTree, workingIn } from './process/kill.js'
import { isAlive } from './process/state.js'

// Each thread keeps all that it makes under one root, named for its process. `live/` holds a file per running
// process group, so that the main thread or the reaper can end children that a worker thread started.
const ROOT_NAME = /^intentbench-([0-9a-f]{8})-(\d+)-\w{6}$/

const REMOVE = '[ -L "$1" ] || chmod -R u+rwx "$1"; rm -rf "$1"'
const SHELL_ENV = { PATH: `/usr/bin:/bin:${process.env['PATH'] ?? ''}` }

// The reaper's input closes when this thread ends, however it ends: SIGKILL included.
const REAPER = `read -r _
for file in "$1"/live/*; do kill -s KILL -- "-\${file##*/}"; done
[ -e "$1/daemons" ] && kill -s KILL $(find /proc/[0-9]*/cwd -maxdepth 0 -lname "$1/*" | cut -d / -f 3)
rm -rf "$1" || { sleep 1; ${REMOVE}; }`

let root: string | undefined

/** A new, empty folder that lasts until it is removed or this thread ends. */
export function makeScratch(purpose: string): string {
  try {
    return mkdtempSync(join(scratchRoot(), `${purpose}-`))
  } catch (cause) {
    throw new StorageError(`Cannot make a folder in ${tmpdir()}: ${messageOf(cause)}. Free it or set TMPDIR.`, {
      cause,
    })
  }
}

/** Gives `use` a new, empty folder, and removes it afterwards. */
export async function withScratch<Result>(purpose: string, use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = makeScratch(purpose)
  try {
    return await use(folder)
  } finally {
    removeTree(folder)
  }
}

/** Removes a tree, even one that was locked or nested past the longest path. */
export function removeTree(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true })
  } catch (error) {
    const { status } = spawnSync('/bin/sh', ['-c', REMOVE, 'remove', resolve(path)], {
      env: SHELL_ENV,
      stdio: 'ignore',
    })
    if (status !== 0) throw error
  }
}

/** Records a running process group. The returned function removes the record. */
export function trackGroup(pid: number): () => void {
  const file = join(scratchRoot(), 'live', String(pid))
  // A full disk must not fail a command that has already started.
  attempt(() => writeFileSync(file, ''))
  return () => rmSync(file, { force: true })
}

/** From now on, the end of this thread also ends every process that works in one of its folders. */
export function expectDaemons(): void {
  writeFileSync(join(scratchRoot(), 'daemons'), '')
}

/** Ends every child and removes every copy that this process or its worker threads made. For exit and Ctrl-C. */
export function cleanUpWorkspaces(): void {
  for (const { path, pid } of rootsOfThisHost()) if (pid === process.pid) killAndRemove(path)
  root = undefined
}

export function scratchRoot(): string {
  if (root !== undefined) return root
  sweepStaleRoots()
  const made = realpathSync(mkdtempSync(join(tmpdir(), `intentbench-${hostId()}-${process.pid}-`)))
  mkdirSync(join(made, 'live'))
  startReaper(made)
  process.once('exit', isMainThread ? cleanUpWorkspaces : () => killAndRemove(made))
  return (root = made)
}

function startReaper(folder: string): void {
  const reaper = spawn('/bin/sh', ['-c', REAPER, 'intentbench-reaper', folder], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: SHELL_ENV,
  })
  // Without a reaper, the next run's sweep still removes the folder.
  reaper.on('error', () => {}).unref()
  if (reaper.stdin instanceof Socket) reaper.stdin.unref()
}

function killAndRemove(folder: string): void {
  for (const pid of namesIn(join(folder, 'live'))) killTree(Number(pid))
  if (existsSync(join(folder, 'daemons')))
    for (const pid of workingIn(folder)) attempt(() => process.kill(pid, 'SIGKILL'))
  attempt(() => removeTree(folder))
}

/** Removes what dead runs left. Their process ids may have been reused since, so nothing is killed. */
function sweepStaleRoots(): void {
  for (const { path, pid } of rootsOfThisHost()) if (!isAlive(pid)) attempt(() => removeTree(path))
}

function rootsOfThisHost(): { path: string; pid: number }[] {
  const host = hostId()
  return namesIn(tmpdir()).flatMap((name) => {
    const match = ROOT_NAME.exec(name)
    return match?.[1] === host ? [{ path: join(tmpdir(), name), pid: Number(match[2]) }] : []
  })
}

/** Containers can share a temp folder, and a process id means nothing outside its own namespace. */
function hostId(): string {
  const pidNamespace = attempt(() => readlinkSync('/proc/self/ns/pid'))
  return sha256(`${hostname()} ${pidNamespace} ${process.getuid?.()}`).slice(0, 8)
}
