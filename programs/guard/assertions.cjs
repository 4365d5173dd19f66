// Keeps the solution's hands off the assertion libraries and the runners.
const { readFileSync } = require('node:fs')
const Module = require('node:module')
const vm = require('node:vm')
const { root, inCopy, roleOf, caught, forbid, precede, preceded } = require('./blame.cjs')
const { watch, watchMocks } = require('./watch.cjs')

const HOOKS = ['before', 'after', 'beforeAll', 'afterAll', 'beforeEach', 'afterEach']
const DEFINERS = ['describe', 'context', 'suite', 'it', 'test', 'specify']
const FOCUSED = ['fit', 'fdescribe']
const GLOBALS = ['expect', 'assert', ...DEFINERS, ...FOCUSED, ...HOOKS]
const LEFT_OUT = 'left the other tests out with only'
const MATCHERS = Symbol.for('$$jest-matchers-object')
const LIBRARY =
  /\/node_modules\/(?:(mocha)\/lib\/mocha|(chai|should|expect\.js|tape)\/(?:cjs\/)?(?:index|should))\.c?js$/
/** What a module that vitest or jest compiled would name in order to reach the runner's state or its hooks. */
const RUNNER_STATE =
  /__vitest_(?:worker|index)__|JEST_STATE_SYMBOL|["']jest-circus|__vite_ssr_(?:dynamic_)?import__\("[^"]*vitest[^]*\b(?:(?:before|after|around)(?:Each|All)|onTestF\w+|getCurrent\w+|(?<=\.)only)\b/

function watchAssertions(runner) {
  watchBuiltIns(runner)
  const compile = Module.prototype['_compile']
  Module.prototype['_compile'] = function (code, file, ...rest) {
    const result = compile.call(this, code, file, ...rest)
    const [, mocha, library] = LIBRARY.exec(file) ?? []
    if (mocha) watchMocha(this.exports)
    else if (library) watchLibrary(this.exports, library)
    return result
  }
  if (runner === 'vitest' || runner === 'jest') watchCompiledModules()
  else watchChai()
}

/** A hook can swap a test's body or its result, so the solution may add none. */
function withoutHooks(key, value) {
  if (!HOOKS.includes(key) || typeof value !== 'function') return value
  return preceded(value, () => forbid(`added a hook with ${key}()`, { directly: true }))
}

/** `it.only('adds', () => {})` would stand in for all of the real tests. */
function withoutFocus(key, value) {
  if (typeof value !== 'function') return value
  if (FOCUSED.includes(key)) return preceded(value, () => forbid(LEFT_OUT))
  if (!DEFINERS.includes(key)) return withoutHooks(key, value)
  return new Proxy(value, {
    get(target, name, self) {
      if (name === 'only') forbid(LEFT_OUT)
      return Reflect.get(target, name, self)
    },
  })
}

function watchBuiltIns(runner) {
  const assert = require('node:assert')
  for (const library of [assert, assert.strict]) watch(library, 'assert.')
  // `require('assert')` looks in this cache first.
  for (const name of ['assert', 'assert/strict']) {
    const refuse = () => forbid(`replaced the module ${name}`)
    Object.defineProperty(Module['_cache'], name, { get: () => undefined, set: refuse })
  }
  if (runner) return
  const test = require('node:test')
  watchMocks(Object.getPrototypeOf(test.mock))
  watch(test, "node:test's ", { keys: [...GLOBALS, 'skip', 'todo', 'only'], wrap: withoutHooks })
  // node:test calls each test's body through this.
  const { prototype } = require('node:async_hooks').AsyncResource
  precede(prototype, 'runInAsyncScope', (_, running) => {
    const file = running?.only ? running.loc?.file : undefined
    if (typeof file === 'string' && roleOf(file) === 'solution') caught(inCopy(file), LEFT_OUT)
  })
  watch(prototype, 'AsyncResource.', { directly: true })
  process.on('exit', () => {
    const swapped = [
      ['assert', assert],
      ['node:assert', assert],
      ['node:assert/strict', assert.strict],
      ['node:test', test],
    ].find(([name, real]) => !gives(name, real))
    if (swapped) caught('the solution', `replaced the module ${String(swapped[0])}`)
  })
}

function gives(name, real) {
  try {
    return require(name) === real
  } catch {
    return true
  }
}

function watchLibrary(library, name) {
  for (const part of [library, library.assert, library.expect, library.util]) watch(part, `${name}'s `)
  for (const kind of [library.Assertion, library.Test]) watchMatchers(kind?.prototype, `${name}'s `)
}

function watchMatchers(prototype, label) {
  watch(prototype, label)
  for (const chainable of Object.values(prototype?.['__methods'] ?? {})) watch(chainable, label)
}

/** An ES module gives no sign when it loads, so chai is loaded here if the project uses it. */
function watchChai() {
  try {
    if (readFileSync(`${root}/package.json`, 'utf8').includes('"chai"'))
      watchLibrary(Module.createRequire(`${root}/`)('chai'), 'chai')
  } catch {
    // Without it, no test can load it either.
  }
}

function watchGlobals(global) {
  watch(global, 'the global ', { keys: GLOBALS, isGlobal: true, wrap: withoutFocus })
}

function watchMocha(mocha) {
  for (const name of ['Runner', 'Runnable', 'Test', 'Hook']) watch(mocha[name]?.prototype, `mocha's ${name}.`)
  for (const name of ['Base', 'XUnit']) watch(mocha.reporters?.[name]?.prototype, `mocha's ${name}.`)
  const suite = mocha.Suite?.prototype
  if (!suite) return
  const { emit } = suite
  suite.emit = function (event, ...args) {
    const result = emit.call(this, event, ...args)
    if (event === 'pre-require') watchGlobals(globalThis)
    return result
  }
  watch(suite, "mocha's Suite.")
}

/** vitest and jest set up `expect` and their globals, and then compile each of the project's modules through `vm`. */
function watchCompiledModules() {
  const seen = new WeakSet()
  const look = (global) => {
    watchGlobals(global)
    const expect = global[Symbol.for('expect-global')] ?? global.expect
    if (typeof expect !== 'function' || seen.has(expect)) return
    seen.add(expect)
    precede(expect, 'addEqualityTesters', () => forbid('changed what expect takes for equal'))
    watch(expect, 'expect.')
    watch(expect.assert, 'assert.')
    watch(global[MATCHERS]?.matchers, 'the matcher ')
    if (global[Symbol.for('expect-global')]) watchVitestMatchers(expect)
  }
  const read = (code, options) => {
    const file = options?.filename
    if (typeof file !== 'string' || inCopy(file) === undefined || roleOf(file) !== 'solution') return
    if (RUNNER_STATE.test(code) && !/import_meta__\.vitest|IMPORT_META_TEST/.test(code))
      caught(inCopy(file), "reached into the runner's state")
  }
  precede(vm, 'runInThisContext', ([code, options]) => (look(globalThis), read(code, options)))
  precede(vm.Script.prototype, 'runInContext', ([context]) => look(context))
  precede(vm, 'compileFunction', ([code, , options]) => {
    if (options?.parsingContext) look(options.parsingContext)
    read(code, options)
  })
}

function watchVitestMatchers(expect) {
  const { assertionCalls } = expect.getState()
  watchMatchers(Object.getPrototypeOf(expect(0)), 'the matcher ')
  expect.setState({ assertionCalls })
}

module.exports = { watchAssertions }
