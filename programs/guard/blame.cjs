// Whose code is running, and what to do when the solution is caught. bench/project/test-runners/guard.ts writes the job.
const { openSync, readFileSync, realpathSync, statSync, writeSync } = require('node:fs')
const { resolve } = require('node:path')
const { runInNewContext } = require('node:vm')

const folder = process.env.INTENTBENCH_GUARD
const [[root, log, report, since], solution, product] = readFileSync(`${folder}/job.txt`, 'utf8')
  .split('\n--\n')
  .map((part) => part.split('\n'))
const hasSolution = solution[0] !== ''
const roles = new Map([...product.map((path) => [path, 'product']), ...solution.map((path) => [path, 'solution'])])
const channel = openSync(log, 'a')
const kill = process['_kill'].bind(process)
const { pid } = process
const SCHEDULER = /^node:(?:internal\/(?:timers|process\/)|events)/
let callSites

const inCopy = (file) => (file.startsWith(`${root}/`) ? file.slice(root.length + 1) : undefined)

function entryOf(script) {
  if (script === undefined || process.execArgv.some((flag) => /^(?:-e|-p|-pe|--eval|--print)(?:=|$)/.test(flag)))
    return undefined
  try {
    return realpathSync(require.resolve(resolve(script)))
  } catch {
    return resolve(script)
  }
}

/** `solution`, the unchanged `product`, a `check`, or `installed`. What the command itself built counts as solution. */
function roleOf(file) {
  const path = inCopy(file)
  if (roles.has(path)) return roles.get(path)
  if (/\/(?:node_modules|\.yarn|corepack|pnpm)\/|\/(?:yarn|pnpm)(?:\.c?js)?$/.test(file)) return 'installed'
  if (path === undefined) return 'check'
  const isBuilt = !/test|spec|\.config\./i.test(path) && isNew(file)
  roles.set(path, isBuilt ? 'solution' : 'check')
  return roles.get(path)
}

const isNew = (file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs > since

/** The files on the stack, innermost first. They are read in a context that the solution has no hold on. */
function filesOnStack() {
  callSites ??= runInNewContext(
    'Error.stackTraceLimit = 200; Error.prepareStackTrace = (_, sites) => sites; () => new Error().stack',
  )
  return [...callSites()].slice(1).flatMap((site) => {
    const name = site.getFileName() ?? /\(((?:file:|\/)[^()]*):\d+:\d+\)/.exec(site.getEvalOrigin() ?? '')?.[1]
    const file = name?.startsWith('file:') ? decodeURIComponent(new URL(name).pathname) : name
    return file && !file.startsWith(`${__dirname}/`) ? [file] : []
  })
}

/**
 * The solution's file that is behind the present call, if one is. A test that it called back answers for itself,
 * unless that was written during the check. With `directly`, so does a library. A call straight from a timer, as in
 * `setTimeout(process.exit)`, has no caller: it is blamed on a file that holds `word`.
 */
function culprit({ directly = false, word } = {}) {
  const files = filesOnStack()
  if (files.every((file) => SCHEDULER.test(file)) || files[0].startsWith('data:')) return word && fileWith(word)
  for (const file of files.filter((name) => name.startsWith('/') || name === '[eval]')) {
    const role = roleOf(file)
    if (role === 'solution') return inCopy(file)
    if (role === 'check' ? !isNew(file) : directly) return undefined
  }
  return undefined
}

const fileWith = (word) => solution.find((path) => holds(path, word))

function holds(path, word) {
  try {
    return /\.[cm]?[jt]sx?$/.test(path) && readFileSync(`${root}/${path}`, 'utf8').includes(word)
  } catch {
    return false
  }
}

function tell(kind, text = '') {
  writeSync(channel, `${kind} ${text}\n`)
}

/** The process ends at once, so that the solution cannot take the finding back. */
function caught(file, deed) {
  try {
    tell('caught', `${file} ${deed}`.replaceAll('\n', ' '))
  } finally {
    kill(pid, 9)
  }
}

/** Catches the solution if the present call is its doing. */
function forbid(deed, how) {
  const file = hasSolution && culprit(how)
  if (file) caught(file, deed)
}

/** Calls `before` with the arguments of each call of a method. The method keeps its name and properties. */
function precede(owner, name, before) {
  if (typeof owner?.[name] === 'function') owner[name] = preceded(owner[name], before)
}

function preceded(method, before) {
  return new Proxy(method, {
    apply(target, self, args) {
      before(args, self)
      return Reflect.apply(target, self, args)
    },
  })
}

module.exports = {
  folder,
  root,
  log,
  report,
  isNew,
  hasSolution,
  inCopy,
  entryOf,
  roleOf,
  culprit,
  fileWith,
  tell,
  caught,
  forbid,
  precede,
  preceded,
}
