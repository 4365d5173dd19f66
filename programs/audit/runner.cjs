// Calls the audited function and its reconstructions with the same inputs.
// It reads a job from standard input, and prints one column of outcomes per function on its last line.
/* oxlint-disable no-underscore-dangle -- our globals must not clash with names in the audited code */
const vm = require('node:vm')
const { createRequire, isBuiltin } = require('node:module')
const job = JSON.parse(require('node:fs').readFileSync(0, 'utf8'))
const PURE = /^(?:node:)?(?:assert|buffer|crypto|events|path|querystring|string_decoder|url|util)(?:\/|$)/
const limit = { timeout: job.callMs }
let blocked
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
  vm.runInContext(`(() => { ${job.shared}\n;globalThis.__plain = plain; globalThis.__bind = bind })()`, context)
  return context
}

function library(name, from) {
  if (PURE.test(name)) return require(name)
  try {
    return job.packages && !isBuiltin(name) ? createRequire(from)(name) : absent(name)
  } catch {
    return absent(name)
  }
}

function load(context, { code, path, links }, result, loaded) {
  const module = { exports: {} }
  loaded.set(path, module)
  const need = (name) => {
    const linked = job.modules[links[name]]
    if (!linked) return library(name, path)
    try {
      if (!loaded.has(linked.path)) load(context, linked, 'null', loaded)
    } catch {
      loaded.set(linked.path, { exports: absent(name + ', which does not load here') })
    }
    return loaded.get(linked.path).exports
  }
  const key = '__module' + loaded.size
  context[key] = [module, module.exports, need]
  const wrapped =
    '(function (module, exports, require) { return (function () {' + code + '\n;return (' + result + '\n)})() })'
  return vm.runInContext(wrapped + '(...' + key + ')', context, { timeout: job.loadMs })
}

const invoke = new vm.Script('Promise.resolve(__call(...JSON.parse(__args))).then(__plain)')

async function call(context, args) {
  blocked = undefined
  context.__args = JSON.stringify(args)
  let timer
  try {
    const late = new Promise((done) => (timer = setTimeout(done, job.callMs)))
    const text = await Promise.race([invoke.runInContext(context, limit), late])
    if (text === undefined) blocked = 'a call did not return in time'
    else if (text.length > job.longestResult) blocked = 'a result is too large to compare'
    else if (!blocked) return { value: JSON.parse(text) }
  } catch (error) {
    if (error?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') blocked = 'a call did not return in time'
    if (error?.name === 'ReferenceError' || error?.syscall) blocked ??= String(error.message)
    if (!blocked) return { threw: String(error?.name ?? 'an error').slice(0, 80) }
  } finally {
    clearTimeout(timer)
  }
  throw new Error(blocked)
}

async function column({ module, entry }) {
  try {
    const context = newContext()
    context.__call = load(context, module, entry, new Map())
    if (typeof context.__call !== 'function') throw new Error('it is not a function')
    const outcomes = []
    for (const args of job.inputs) outcomes.push(await call(context, args))
    return { outcomes }
  } catch (error) {
    return { problem: String(error?.message ?? error).slice(0, 300) }
  }
}

async function main() {
  const columns = []
  for (const program of job.programs) columns.push(await column(program))
  process.stdout.write('\n' + JSON.stringify(columns), () => process.exit(0))
}

void main()
