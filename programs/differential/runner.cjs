// Loads functions and calls them on given inputs, through the job's harness. The job's format is in run-job.ts.
// It reads a job from standard input, and prints one column of outcomes per function on its last line.
/* oxlint-disable no-underscore-dangle -- our globals must not clash with names in the loaded code */
const vm = require('node:vm')
const { createRequire, isBuiltin } = require('node:module')
const job = JSON.parse(require('node:fs').readFileSync(0, 'utf8'))
const PURE = /^(?:node:)?(?:assert|buffer|crypto|events|path|querystring|string_decoder|url|util)(?:\/|$)/
const { setTimeout, clearTimeout, performance } = globalThis
const { stringify, parse } = JSON
const [exit, print] = [process.exit.bind(process), process.stdout.write.bind(process.stdout)]
const [elapsed, cpuUsage] = [performance.now.bind(performance), process.cpuUsage.bind(process)]
const LATE = 'a call did not return in time'
const SKIPPED = 'no time was left to call it'
const MOST_LATE_CALLS = 3
let blocked
let isCalling = false
process.on('uncaughtException', () => {})
process.on('unhandledRejection', () => {})

// Replaces a module that the code may not use. Importing it is allowed. Using it makes the call invalid, even if the
// code catches the error.
function absent(what) {
  const refuse = () => {
    throw new Error((blocked = 'it uses ' + what))
  }
  return new Proxy(function () {}, {
    get: (_, key) => key === '__esModule' || refuse(),
    apply: refuse,
    construct: refuse,
  })
}

function newContext() {
  const quiet = new Proxy({}, { get: () => () => {} })
  const globals = { URL, URLSearchParams, TextEncoder, TextDecoder, Buffer, structuredClone, atob, btoa }
  const context = vm.createContext({
    ...globals,
    console: quiet,
    process: { env: {}, argv: [] },
    fetch: absent('the network'),
  })
  return realmOf(context, (code, options) => vm.runInContext(code, context, options))
}

function realmOf(globals, run) {
  run(`(() => { ${job.harness}\n;globalThis.__observe = observe })()`)
  return { globals, run, loaded: new Map() }
}

// Node's own realm, with every library. What leads outside the process is refused, on top of Node's permissions.
function ownRealm() {
  const refuse = (owner, names, what, when = () => isCalling) => {
    for (const name of names) {
      const real = Object.getOwnPropertyDescriptor(owner, name)?.get ? undefined : owner[name]
      if (typeof real !== 'function' || /^[A-Z]/.test(name)) continue
      owner[name] = new Proxy(real, {
        apply(...given) {
          if (when()) throw new Error((blocked = 'it uses ' + what))
          return Reflect.apply(...given)
        },
      })
    }
  }
  const [fs, crypto, dns] = [require('node:fs'), require('node:crypto'), require('node:dns')]
  for (const owner of [fs, fs.promises]) refuse(owner, Object.keys(owner), 'files')
  const always = () => true
  const processes = require('node:child_process')
  refuse(processes, Object.keys(processes), 'other processes', always)
  refuse(process, ['kill', 'exit', 'abort', 'chdir'], 'the process', always)
  refuse(require('node:net').Socket.prototype, ['connect'], 'the network', always)
  refuse(require('node:net').Server.prototype, ['listen'], 'the network', always)
  refuse(require('node:dgram').Socket.prototype, ['bind', 'connect', 'send'], 'the network', always)
  for (const owner of [dns, dns.promises]) refuse(owner, Object.keys(owner), 'the network', always)
  refuse(globalThis, ['fetch'], 'the network', always)
  for (const stream of [process.stdout, process.stderr]) refuse(stream, ['write'], 'the terminal')
  refuse(Math, ['random'], 'chance')
  refuse(
    crypto,
    Object.keys(crypto).filter((name) => name.startsWith('random')),
    'chance',
  )
  refuse(crypto.webcrypto, ['getRandomValues', 'randomUUID'], 'chance')
  refuse(globalThis, ['setTimeout', 'setInterval'], 'the clock')
  for (const owner of [Date, performance, process]) refuse(owner, ['now', 'hrtime'], 'the clock')
  // oxlint-disable-next-line no-extend-native -- a date must still have Date as its constructor
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct(real, args, target) {
      if (isCalling && args.length === 0) throw new Error((blocked = 'it uses the clock'))
      return Reflect.construct(real, args, target)
    },
  })
  return realmOf(globalThis, vm.runInThisContext)
}

function library(name, from) {
  if (PURE.test(name)) return require(name)
  const wasCalling = isCalling
  isCalling = false
  try {
    return job.asInstalled || (job.confined && !isBuiltin(name)) ? createRequire(from)(name) : absent(name)
  } catch {
    return absent(name)
  } finally {
    isCalling = wasCalling
  }
}

// Gives the module, whose `evaluate` sees its private names too.
function load(realm, { code, path, links }) {
  const { globals, run, loaded } = realm
  if (loaded.has(path)) return loaded.get(path)
  const module = { exports: {} }
  loaded.set(path, module)
  const need = (name) => {
    const linked = job.modules[links[name]]
    if (!linked) return library(name, path)
    try {
      return load(realm, linked).exports
    } catch {
      loaded.set(linked.path, { exports: absent(name + ', which does not load here') })
      return loaded.get(linked.path).exports
    }
  }
  const key = '__module' + loaded.size
  globals[key] = [module, module.exports, need, path, require('node:path').dirname(path)]
  const body = code + '\n;return (__code) => eval(__code)'
  const wrapped = `(function (module, exports, require, __filename, __dirname) { return (function () {${body}\n})() })`
  const evaluate = run(`${wrapped}(...${key})`, { timeout: job.loadMs, filename: path })
  return Object.defineProperty(module, 'evaluate', { value: evaluate })
}

function processorMs() {
  const { user, system } = cpuUsage()
  return (user + system) / 1000
}

const clock = () => Math.max(processorMs(), elapsed() / job.slowdown)

// Node can only stop a script by elapsed time. So one that got little of the processor gets a second, longer try.
function observed(run) {
  const attempt = (timeout) => run('__observe(__call, JSON.parse(__input))', { timeout })
  const start = processorMs()
  try {
    return attempt(job.callMs)
  } catch (error) {
    const stretch = Math.min(job.callMs / (processorMs() - start), job.slowdown)
    if (!isTimeout(error) || stretch < 1.25) throw error
    return attempt(Math.ceil(job.callMs * stretch))
  }
}

const isTimeout = (error) => error?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'

async function call({ globals, run }, input) {
  blocked = undefined
  globals.__input = stringify(input)
  let timer
  try {
    isCalling = true
    const outcome = await Promise.race([observed(run), new Promise((done) => (timer = setTimeout(done, job.callMs)))])
    if (outcome === undefined) blocked = LATE
    else if (stringify(outcome).length > job.longestResult) blocked = 'a result is too large to compare'
    else if (!blocked) return parse(stringify(outcome))
  } catch (error) {
    blocked ??= isTimeout(error) ? LATE : String(error?.message ?? error)
  } finally {
    isCalling = false
    clearTimeout(timer)
  }
  if (!job.asInstalled) throw new Error(blocked)
  return { blocked: blocked.slice(0, 300) }
}

async function column({ module, entry, inputs = job.inputs, fresh }, realm, share) {
  const prepare = () => {
    if (fresh) realm.loaded.clear()
    const { evaluate } = load(realm, job.modules[module] ?? module)
    if (!evaluate) throw new Error('its module does not load here')
    realm.globals.__call = evaluate(entry)
    if (typeof realm.globals.__call !== 'function') throw new Error('it is not a function')
  }
  try {
    prepare()
    const [outcomes, end] = [[], clock() + share]
    let late = 0
    for (const input of inputs) {
      const isOver = job.asInstalled && (late >= MOST_LATE_CALLS || clock() > end)
      if (fresh && !isOver && outcomes.length > 0) prepare()
      outcomes.push(isOver ? { blocked: SKIPPED } : await call(realm, input))
      if (outcomes.at(-1).blocked === LATE) late++
    }
    return { outcomes }
  } catch (error) {
    return { problem: String(error?.message ?? error).slice(0, 300) }
  }
}

async function main() {
  const shared = job.asInstalled ? ownRealm() : undefined
  const columns = []
  for (const program of job.programs) {
    const share = (job.callsMs - clock()) / (job.programs.length - columns.length)
    columns.push(await column(program, shared ?? newContext(), Math.max(share, job.callMs / 4)))
  }
  print('\n' + stringify(columns), () => exit(0))
}

void main()
