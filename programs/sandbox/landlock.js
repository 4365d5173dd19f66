// Runs one command under Landlock, and ends all that it leaves behind. The job comes as JSON on descriptor 3.
// Descriptor 4 gets a byte if the command did not start.
// Landlock binds one thread. A short-lived one confines itself and starts the command, so this one is out of its reach.
import { once } from 'node:events'
import { readdirSync, readFileSync, writeSync } from 'node:fs'
import { constants } from 'node:os'
import { Worker } from 'node:worker_threads'

const [JOB_FD, FAILURE_FD] = [3, 4]
const [SET_DUMPABLE, SET_CHILD_SUBREAPER] = [4, 36]
const [SET_FLAGS, CLOSE_ON_EXEC, NO_HANG] = [2, 1, 1]

try {
  await run(JSON.parse(readFileSync(JOB_FD, 'utf8')))
} catch (error) {
  writeSync(2, `${error.message}\n`)
  writeSync(FAILURE_FD, '1')
  process.exit(1)
}

async function run(job) {
  const libc = (await import('koffi')).default.load(null)
  const prctl = libc.func('int prctl(int, long, long, long, long)')
  const fcntl = libc.func('int fcntl(int, int, long)')
  const signal = libc.func('void *signal(int, void *)')
  const waitpid = libc.func('int waitpid(int, void *, int)')
  prctl(SET_DUMPABLE, 0, 0, 0, 0)
  prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
  // Node ignores these signals, and marks the standard streams to be closed.
  for (const name of ['SIGPIPE', 'SIGXFSZ']) signal(constants.signals[name], null)
  for (const fd of [0, 1, 2, JOB_FD, FAILURE_FD]) fcntl(fd, SET_FLAGS, fd > 2 ? CLOSE_ON_EXEC : 0)
  // The program is looked up on this process's PATH.
  process.env.PATH = job.env.PATH ?? ''

  // With streams of its own, the thread leaves this process's blocking, as the command expects them.
  const thread = new Worker(new URL('landlock-thread.js', import.meta.url), {
    workerData: job,
    stdout: true,
    stderr: true,
  })
  const [[command]] = await Promise.all([once(thread, 'message'), once(thread, 'exit')])
  process.kill(command, 'SIGCONT')

  const status = new Int32Array(1)
  for (let ended = 0; ended !== command;) ended = waitpid(-1, status, 0)
  // Orphans become this process's children, so none is lost by leaving its group.
  for (let ended; (ended = waitpid(-1, null, NO_HANG)) >= 0;) {
    if (ended === 0) for (const pid of children()) process.kill(pid, 'SIGKILL')
  }
  const [signalled, code] = [status[0] & 0x7f, (status[0] >> 8) & 0xff]
  process.exit(signalled ? 128 + signalled : code)
}

function children() {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && parentOf(pid) === process.pid)
}

function parentOf(pid) {
  try {
    return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1])
  } catch {
    return undefined
  }
}
