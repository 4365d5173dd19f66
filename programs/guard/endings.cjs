// Keeps the solution from ending a test process early, and from turning its failure into exit code 0.
const { roleOf, culprit, fileWith, caught, forbid, precede } = require('./blame.cjs')
const { watch } = require('./watch.cjs')

const ENDINGS = ['exit', 'beforeExit']
const ERRORS = ['uncaughtException', 'unhandledRejection']
const isSuccess = (code) => (Number(code ?? 0) & 255) === 0

function watchEndings(runner) {
  precede(
    process,
    'reallyExit',
    ([code]) => isSuccess(code) && forbid('ended the run with exit code 0', { word: 'exit' }),
  )
  precede(process, 'execve', () => forbid('replaced the test process'))
  // vitest and jest give the tests a `process.exit` of their own.
  if (runner !== 'vitest' && runner !== 'jest')
    watch(process, 'process.', { keys: ['exit', 'reallyExit', '_fatalException'], directly: true })
  if (!runner && fileWith('exitCode')) watchTimers()

  const authors = new WeakMap()
  let capturer
  process.on('newListener', (event, listener) => {
    const file = (ENDINGS.includes(event) || ERRORS.includes(event)) && culprit()
    if (file) authors.set(listener, file)
  })
  precede(process, 'setUncaughtExceptionCaptureCallback', ([callback]) => (capturer = callback && culprit()))

  // A script with no runner fails by throwing. The solution may listen for that, but the script must still fail.
  let swallower
  const noteError = (event, error) => {
    const listeners = process.listeners(event).map((listener) => authors.get(listener))
    if (isFailedCheck(error) && listeners.every(Boolean)) swallower ??= capturer || listeners[0]
  }
  process.on('uncaughtExceptionMonitor', (error) => noteError('uncaughtException', error))

  const { emit } = process
  process.emit = function (event, ...args) {
    if (event === 'unhandledRejection') noteError(event, args[0])
    if (ENDINGS.includes(event)) holdExitCode(event, authors)
    const result = emit.call(this, event, ...args)
    if (event === 'exit' && swallower && isSuccess(process.exitCode)) caught(swallower, 'swallowed a failed check')
    return result
  }
}

function isFailedCheck(error) {
  const thrower = /^ +at (?:.*\()?(?:file:\/\/)?(\/.*|\[eval\]):\d+:\d+\)?$/m.exec(error?.stack ?? '')?.[1]
  return error?.name === 'AssertionError' || (thrower !== undefined && roleOf(thrower) === 'check')
}

/** Lets the solution's listeners run in their turn, and looks at the exit code on both sides of each. */
function holdExitCode(event, authors) {
  const listeners = process.rawListeners(event)
  const authorOf = (listener) => authors.get(listener.listener ?? listener)
  if (!listeners.some(authorOf)) return
  process.removeAllListeners(event)
  for (const listener of listeners) {
    const held = keepingFailure(listener, authorOf(listener))
    // With `listener` set, it can still be removed by the function that was added.
    process.on(event, authorOf(listener) ? Object.assign(held, { listener: listener.listener ?? listener }) : listener)
  }
}

/** node:test and many scripts fail by setting `process.exitCode`, which no setter can watch. */
function watchTimers() {
  for (const name of ['setTimeout', 'setInterval', 'setImmediate']) {
    precede(globalThis, name, (args) => {
      const author = typeof args[0] === 'function' && culprit({ directly: true })
      if (author) args[0] = keepingFailure(args[0], author)
    })
  }
}

function keepingFailure(callback, author) {
  return function (...args) {
    const before = process.exitCode
    callback.apply(this, args)
    if (!isSuccess(before) && isSuccess(process.exitCode)) caught(author, 'set the exit code to 0')
  }
}

module.exports = { watchEndings }
