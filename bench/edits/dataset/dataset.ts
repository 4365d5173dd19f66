import { compareRecords, isMeasured, type Cell, type TrialRecord } from '../../experiment/index.js'
import { Fault, InputError } from '../../files/index.js'
import { CallsStopped, type Usage } from '../../model/index.js'
import { shuffled } from '../../stats/index.js'
import { count } from '../../text/index.js'
import type { EditsDetail } from '../battery/detail.js'
import type { Pool } from '../battery/pool.js'
import { detailOf } from '../battery/report.js'
import type { EditFormat, ErrorClass } from '../outcome.js'
import { EXAMPLE_VERSION } from '../prompts.js'
import { regenerate, type DropReason, type Example, type Teaching } from './example.js'
import { TEACHER_PROMPT_VERSION } from './prompts.js'
import { cleanReplay, textOf, type ChatExample, type Replay } from './replay.js'
import { PoolGuard, SeenTexts } from './similarity.js'

export const MAX_NEW_SHARE = 0.1

/** A rough figure for inventing one task and solving it. */
const TOKENS_PER_EXAMPLE = { prompt: 2000, completion: 1000 }

export interface DatasetRequest extends Omit<Teaching, 'guard'> {
  records: readonly TrialRecord[]
  /** Every pool that the model is measured on, the bundled one first. */
  pools: readonly Pool[]
  replay: readonly ChatExample[]
  newShare: number
  /** Tasks to ask of the teacher for each failure. */
  perFailure: number
  concurrency: number
  seed: number
  warn: (message: string) => void
  /** Called with the expected use, before the first call. */
  approve?: (expected: Usage) => Promise<void>
}

interface Failure {
  cell: Cell
  detail: EditsDetail
}

export interface Dataset {
  lines: ChatExample[]
  manifest: {
    exampleVersion: string
    teacherPromptVersion: string
    failures: number
    /** Failures under another version of the example, which may not recur under this one. */
    staleFailures: number
    asked: number
    new: number
    replay: number
    dropped: Partial<Record<DropReason, number>>
    replayDropped: Replay['dropped']
    /** Each new example's line in the data, and the failure that it answers. */
    examples: {
      line: number
      format: EditFormat
      errorClass: ErrorClass | null
      exampleVersion: string
      failure: Cell
    }[]
  }
}

/** Training data that aims at a run's failures, mixed into replay data so that the model forgets nothing else. */
export async function buildDataset(request: DatasetRequest): Promise<Dataset> {
  const all = failuresIn(request)
  const failures = all.filter(({ detail }) => detail.exampleVersion === EXAMPLE_VERSION)
  const guard = new PoolGuard(request.pools.flatMap(({ tasks }) => tasks))
  const replay = cleanReplay(request.replay, guard)
  const room = roomForNew(replay.examples.length, request.newShare)
  const { kept, dropped, asked } = await teach(shuffled(failures, request.seed), room, replay, { ...request, guard })
  const mixed = shuffled<{ example: ChatExample; failure?: Failure }>(
    [...replay.examples.map((example) => ({ example })), ...kept],
    request.seed,
  )
  const examples = mixed.flatMap(({ failure }, index) => {
    if (!failure) return []
    const { format, errorClass, exampleVersion } = failure.detail
    return [{ line: index + 1, format, errorClass, exampleVersion, failure: failure.cell }]
  })
  return {
    lines: mixed.map(({ example }) => example),
    manifest: {
      exampleVersion: EXAMPLE_VERSION,
      teacherPromptVersion: TEACHER_PROMPT_VERSION,
      failures: failures.length,
      staleFailures: all.length - failures.length,
      asked,
      new: kept.length,
      replay: replay.examples.length,
      dropped,
      replayDropped: replay.dropped,
      examples,
    },
  }
}

function failuresIn({ records, pools }: DatasetRequest): Failure[] {
  const trials = records.toSorted(compareRecords).flatMap((record) => {
    const { suite, task, arm, repeat } = record
    const detail = isMeasured(record) ? detailOf(record) : undefined
    if (!detail) return []
    // A faulty block quotes its task, and a private pool must not reach the teacher.
    const rawBlock = detail.pool === pools[0]?.hash ? detail.rawBlock : undefined
    return [{ cell: { suite, task, arm, repeat }, detail: { ...detail, rawBlock } }]
  })
  if (trials.length === 0)
    throw new InputError(
      'The run holds no measured trial of the edits suite. Make one with `intentbench run --suite edits`.',
    )
  if (trials.some(({ detail }) => !pools.some(({ hash }) => hash === detail.pool))) {
    throw new InputError(
      'The run drew from another pool, so overlap with it cannot be ruled out. Name that pool, as it was then, with --pool.',
    )
  }
  return trials.filter(({ detail }) => detail.errorClass !== null)
}

function roomForNew(replayed: number, share: number): number {
  // The small sum keeps 9 × 0.1 / 0.9 from rounding down to 0.
  const room = Math.floor((replayed * share) / (1 - share) + 1e-9)
  if (room > 0) return room
  const needed = Math.ceil((1 - share) / share - 1e-9)
  throw new InputError(
    `The replay data has ${count(replayed, 'usable example')}, and one new example needs ${needed}. Give --replay more.`,
  )
}

interface Taught {
  kept: { example: ChatExample; failure: Failure }[]
  dropped: Dataset['manifest']['dropped']
  asked: number
}

/** Asks in batches no larger than the room that is left, so that nothing is paid for and thrown away. */
async function teach(
  failures: readonly Failure[],
  room: number,
  replay: Replay,
  request: DatasetRequest & Teaching,
): Promise<Taught> {
  const queue = Array.from({ length: request.perFailure }).flatMap(() => failures)
  const wanted = Math.min(queue.length, room)
  await request.approve?.({
    prompt: wanted * TOKENS_PER_EXAMPLE.prompt,
    completion: wanted * TOKENS_PER_EXAMPLE.completion,
  })
  const seen = new SeenTexts()
  // Only an edit can be a near-duplicate of an edit.
  for (const text of replay.examples.map(textOf)) if (/^(?:@@|<{7}|\*{3} )/m.test(text)) seen.add(text)
  const taught: Taught = { kept: [], dropped: {}, asked: 0 }
  while (taught.asked < queue.length && taught.kept.length < room) {
    const batch = queue.slice(taught.asked, taught.asked + Math.min(request.concurrency, room - taught.kept.length))
    const answers = await Promise.all(
      batch.map(async (failure, index) => ({ failure, answer: await ask(failure, taught.asked + index + 1, request) })),
    )
    taught.asked += batch.length
    for (const { failure, answer } of answers) {
      if (typeof answer === 'string' || seen.hasNearDuplicate(answer.text)) {
        const reason = typeof answer === 'string' ? answer : 'near-duplicate'
        taught.dropped[reason] = (taught.dropped[reason] ?? 0) + 1
        continue
      }
      seen.add(answer.text)
      taught.kept.push({ example: { messages: answer.messages }, failure })
    }
    if (answers.some(({ answer }) => answer === 'stopped')) break
    // A teacher that has stopped answering would only be asked again, slowly; what it gave so far is kept.
    if (answers.every(({ answer }) => answer === 'teacher-fault')) break
  }
  return taught
}

async function ask(
  { detail }: Failure,
  variant: number,
  request: DatasetRequest & Teaching,
): Promise<Example | DropReason> {
  try {
    return await regenerate(detail, variant, request)
  } catch (error) {
    if (error instanceof CallsStopped) return 'stopped'
    if (!(error instanceof Fault)) throw error
    request.warn(error.message)
    return 'teacher-fault'
  }
}
