// Every Node process of a test command loads this first. It stops a process in which the solution tampers with the tests.
const { isMainThread } = require('node:worker_threads')

const { env, argv, execArgv } = process
const RUNNER = /\/node_modules\/(?:(vitest|tinypool)|(jest(?:-cli|-worker)?|react-scripts)|(mocha|workerpool))\//
const NAMED_AS_TEST = /[._-](?:test|spec)\.\w+$|\/test[-_][^/]*$/

if (env.INTENTBENCH_GUARD) start(require('./blame.cjs'))

/**
 * Only a process that judges the solution is watched. A program that a test starts is its subject, and may exit:
 * `node test/cli.test.js` judges, and the `node bin/cli.js --help` that it starts does not.
 */
function start({ folder, entryOf, roleOf, hasSolution }) {
  const entry = isMainThread ? entryOf(argv[1]) : undefined
  const [, vitest, jest, mocha] = RUNNER.exec(entry ?? '') ?? []
  const started = (vitest && 'vitest') || (jest && 'jest') || (mocha && 'mocha')
  const runner = isMainThread ? started : env.INTENTBENCH_RUNNER
  const startsFiles = execArgv.includes('--test') && !env.NODE_TEST_CONTEXT
  const isolates = !/-isolation[= ]none/.test([...execArgv, env.NODE_OPTIONS].join(' '))
  const role = entry === undefined ? 'check' : roleOf(entry)

  if (isMainThread) {
    env.INTENTBENCH_RUNNER = runner ?? ''
    // A package script may set NODE_OPTIONS anew. The programs in this folder put the guard back.
    if (!env.INTENTBENCH_IN_TEST) env.PATH = `${folder}/bin:${env.PATH}`
  }
  if (startsFiles && isolates) return require('./report.cjs').watchReport({ ownsReport: true })
  const isScript = isMainThread && role === 'check' && (!env.INTENTBENCH_IN_TEST || NAMED_AS_TEST.test(entry ?? ''))
  const judges = Boolean(runner) || isScript || startsFiles
  if (isMainThread && (judges || role !== 'installed')) env.INTENTBENCH_IN_TEST = '1'
  require('./report.cjs').watchReport({ ownsReport: judges && isMainThread })
  if (!judges || !hasSolution) return
  if (isMainThread) require('./endings.cjs').watchEndings(runner)
  require('./assertions.cjs').watchAssertions(runner)
}
