import { relative } from 'node:path'
import { BroadcastChannel } from 'node:worker_threads'
import { afterAll, describe, inject } from 'vitest'
import { collectSuites, registerTrials, requireDistinctNames, Session, type Suite } from '../../experiment/index.js'
import { Fault, InputError, messageOf, StorageError } from '../../files/index.js'
import { groupBy } from '../../text/index.js'
import type { FromWorker, Halt, EntryMode, Batch, ToWorker } from './protocol.js'

// The one test file that the command line gives to vitest. It loads the suites, reports their plans, and registers the
// trials that it is then told to.

const mode = inject('intentbenchMode')
if (mode?.kind === 'show') await (await import('./show.js')).showRuns(mode.paths)
if (mode?.kind === 'run') await serve(mode)

async function serve({ channel: name, files, withPlans }: Extract<EntryMode, { kind: 'run' }>): Promise<void> {
  const channel = new BroadcastChannel(name)
  const send = (message: FromWorker): void => channel.postMessage(message)
  let session: Session | undefined
  let interrupted = false
  const interrupt = (): void => session?.halt(new Error('the run was interrupted'))
  const nextBatch = new Promise<Batch | undefined>((resolve) => {
    channel.onmessage = ({ data }: { data: ToWorker }) => {
      interrupted ||= 'interrupt' in data
      if (interrupted) interrupt()
      resolve('batch' in data ? data.batch : undefined)
    }
  })
  try {
    const suites = await loadSuites(files)
    send({
      loaded: {
        plans: withPlans ? suites.map((suite) => suite.plan()) : [],
        armNames: suites.flatMap(({ armNames }) => armNames),
      },
    })
    const batch = await nextBatch
    if (!batch) throw new InputError('The run was cancelled before any trial.')
    const running = (session = new Session(batch.settings, batch.groups))
    if (interrupted) interrupt()
    register(suites, batch, running)
    afterAll(() => {
      running.close()
      const { spent, stopReason, haltCause } = running
      send({ ended: { spent, stopReason, halt: haltCause && describeHalt(haltCause) } })
      channel.close()
    })
  } catch (error) {
    send({ refused: messageOf(error) })
    channel.close()
    // Failing the file keeps a suite file's ordinary tests from running too.
    throw error
  }
}

async function loadSuites(files: readonly string[]): Promise<Suite[]> {
  const suites: Suite[] = []
  for (const file of files) {
    const shown = relative(process.cwd(), file)
    const declared = await collectSuites(file, () => import(/* @vite-ignore */ file)).catch((error: unknown) => {
      throw isInputError(error)
        ? error
        : new InputError(`${shown}: this suite file failed to load: ${describeCrash(error)}`)
    })
    if (declared.length === 0)
      throw new InputError(`${shown}: this file declares no experiment. Call experiment() at its top level.`)
    suites.push(...declared)
  }
  requireDistinctNames(suites.map(({ name }) => name))
  return suites
}

function isInputError(error: unknown): boolean {
  return error instanceof InputError || error instanceof Fault
}

function describeCrash(error: unknown): string {
  const frames = error instanceof Error ? (error.stack ?? '').split('\n').filter((line) => /^\s+at /.test(line)) : []
  return [messageOf(error), ...frames.filter((frame) => !/node_modules|node:/.test(frame)).slice(0, 3)].join('\n')
}

function register(suites: readonly Suite[], { groups }: Batch, session: Session): void {
  for (const [name, own] of groupBy(groups, ({ suite }) => suite)) {
    const suite = suites.find((each) => each.name === name)
    const changed = own.find(({ task, hash }) => suite?.taskHash(task) !== hash)
    if (!suite || changed) {
      throw new InputError(
        `${name}: task ${changed?.task} is not what it was when the run began. A suite must give the same tasks each time that it loads.`,
      )
    }
    describe(name, () => registerTrials(suite, own, () => session))
  }
}

function describeHalt(cause: Error): Halt {
  const kinds = [
    [InputError, 'input'],
    [StorageError, 'storage'],
    [Fault, 'fault'],
  ] as const
  return { kind: kinds.find(([type]) => cause instanceof type)?.[1] ?? 'interrupt', message: cause.message }
}
