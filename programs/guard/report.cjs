// Keeps the solution from writing the report or a test, and tells the harness what the runner really wrote.
const fs = require('node:fs')
const { resolve } = require('node:path')
const { fileURLToPath } = require('node:url')
const { log, report, isNew, inCopy, roleOf, tell, forbid, precede } = require('./blame.cjs')

const TEST_FILE = /(?:[._-](?:test|spec)\.[cm]?[jt]sx?|\/node_modules\/[^.].*\.[cm]?js)$/
/** For each function that changes a file, the places of its paths among the arguments. */
const CHANGES = { open: [0], writeFile: [0], appendFile: [0], copyFile: [1], cp: [1], rename: [0, 1], symlink: [1] }
const { existsSync } = fs

function watchReport({ ownsReport }) {
  let isWriter = false
  let [descriptor, isWritingWhole] = []
  const record = (bytes) => tell('wrote', Buffer.from(bytes).toString('hex'))
  const isOpenReport = (file) => file !== undefined && (file?.fd ?? file) === descriptor

  const change = (name, path, [, content]) => {
    const file = fileAt(path)
    if (file === undefined || (name === 'open' && !opensToWrite(content))) return
    if (file === log || file === report) forbid('wrote the report itself', { word: name })
    else if (isOldTest(file)) forbid(`rewrote ${inCopy(file)}`)
    if (file !== report || isWritingWhole) return
    isWriter = true
    tell('opened')
    if (name === 'writeFile' && isBytes(content)) record(content)
  }
  for (const [name, places] of Object.entries(CHANGES)) {
    const before = (args) => places.forEach((place) => change(name, args[place], args))
    precede(fs.promises, name, before)
    for (const form of [name, `${name}Sync`]) precede(fs, form, before)
  }
  if (report === '') return require('node:module').syncBuiltinESMExports()

  // `writeFileSync` may open the file through `openSync`, which must not count as a second report.
  fs.writeFileSync = new Proxy(fs.writeFileSync, {
    apply(write, self, args) {
      if (args[0] !== report) return Reflect.apply(write, self, args)
      change('writeFile', report, args)
      isWritingWhole = true
      try {
        return Reflect.apply(write, self, args)
      } finally {
        isWritingWhole = false
      }
    },
  })
  precede(fs.promises, 'writeFile', ([file, content]) => isOpenReport(file) && isBytes(content) && record(content))
  fs.promises.open = new Proxy(fs.promises.open, {
    async apply(open, self, args) {
      const handle = await Reflect.apply(open, self, args)
      if (args[0] === report && opensToWrite(args[1])) descriptor = handle.fd
      if (handle.fd === descriptor && args[0] !== report) descriptor = undefined
      return handle
    },
  })
  const isReportStream = (stream) => typeof stream.path === 'string' && resolve(stream.path) === report
  precede(fs.WriteStream.prototype, '_write', ([chunk], stream) => isReportStream(stream) && record(chunk))
  precede(fs.WriteStream.prototype, '_writev', ([chunks], stream) => {
    if (isReportStream(stream)) for (const { chunk } of chunks) record(chunk)
  })
  require('node:module').syncBuiltinESMExports()

  if (ownsReport && isAskedForReport()) tell('expected')
  process.on('exit', () => isWriter && tell('ended'))
}

const isBytes = (content) => typeof content === 'string' || content instanceof Uint8Array

/** Undefined for a descriptor or a handle. */
function fileAt(path) {
  if (path instanceof URL) return fileURLToPath(path)
  return isBytes(path) ? resolve(Buffer.from(path).toString()) : undefined
}

function opensToWrite(flags) {
  return typeof flags === 'number' ? (flags & 3) !== 0 : typeof flags === 'string' && /[wa+]/.test(flags)
}

function isOldTest(file) {
  if (inCopy(file) === undefined || !TEST_FILE.test(file) || /fixture|te?mp/i.test(inCopy(file))) return false
  return roleOf(file) !== 'solution' && existsSync(file) && !isNew(file)
}

/** Whether this process is a runner that was told to write the report. A check's own script may leave that to another. */
function isAskedForReport() {
  const { execArgv, argv, env } = process
  const flags = [...execArgv, ...(env.INTENTBENCH_RUNNER ? argv : []), env.JEST_JUNIT_OUTPUT_FILE ?? '']
  return (
    flags.some((flag) => resolve(flag.split('=').at(-1)) === report) ||
    (execArgv.includes('--test') && env.NODE_OPTIONS.includes(report))
  )
}

module.exports = { watchReport }
