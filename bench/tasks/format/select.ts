import { InputError } from '../../files/index.js'
import { compareText, listSome } from '../../text/index.js'
import { findProgram } from '../../workspace/index.js'
import type { TaskSelection } from '../options.js'
import type { IntentTask } from './format.js'
import { loadTasks } from './load.js'

const PILOT_SIZE = 4

/** Of the bundled tasks, the original nine run unless more are asked for. The harness applies `ids` itself. */
export function selectTasks(
  given: readonly IntentTask[] | undefined,
  { tasks: folder, pilot, full, tag }: TaskSelection,
  ids: readonly string[] | undefined,
): { tasks: IntentTask[]; chosenBy: string[] | undefined } {
  const all = [...(folder === undefined ? (given ?? loadTasks()) : loadTasks(folder))]
  const tagged = tag && tag.length > 0 ? withTags(all, tag) : undefined
  const chosenBy = runsBehind(all, tag)
  if (pilot) return { tasks: pilotOf(tagged ?? all), chosenBy }
  const isStandard = folder === undefined && given === undefined && !full && ids === undefined
  return { tasks: tagged ?? (isStandard ? withTags(all, ['original']) : all), chosenBy }
}

/** The tasks that `--task` and `--tag` name. */
export function chooseTasks(
  tasks: IntentTask[],
  { task: ids, tag }: { task?: string[]; tag?: string[] },
): IntentTask[] {
  const known = tasks.map(({ id }) => id)
  const unknown = ids?.find((id) => !known.includes(id))
  if (unknown !== undefined)
    throw new InputError(`--task: there is no task with the id ${unknown}. Choose from ${listSome(known, 10)}.`)
  return (tag ? withTags(tasks, tag) : tasks).filter(({ id }) => ids?.includes(id) ?? true)
}

/** Tasks that nobody has tagged still have a pilot: the first few. */
function pilotOf(tasks: IntentTask[]): IntentTask[] {
  const marked = tasks.filter(({ tags }) => tags.includes('pilot'))
  return marked.length > 0 ? marked : tasks.slice(0, PILOT_SIZE)
}

/** What `triage` gives. */
export const TRIAGE_TAGS = ['easy', 'informative', 'never-passed', 'underspecified'] as const

/** What `mine` gives to the tasks that deserve a second look. */
const MINING_TAGS = ['thin', 'quotes-fix', 'unpinned', 'direct']

export function isTriageTag(tag: string): boolean {
  return TRIAGE_TAGS.some((known) => known === tag)
}

const bare = (tag: string): string => tag.replace(/^!/, '')

/** The runs whose results decide which tasks these tags select. */
function runsBehind(tasks: readonly IntentTask[], tags: readonly string[] = []): string[] | undefined {
  const runs = tags.map(bare).some(isTriageTag) ? tasks.flatMap(({ triaged_from = [] }) => triaged_from) : []
  return runs.length > 0 ? [...new Set(runs)].toSorted(compareText) : undefined
}

/** The tasks that have any of these tags, and none of those written `!tag`. A tag that no task has is a mistake. */
export function withTags(tasks: readonly IntentTask[], tags: readonly string[]): IntentTask[] {
  const known = new Set(tasks.flatMap((task) => task.tags))
  const wanted = tags.filter((tag) => !tag.startsWith('!'))
  const unwanted = tags.filter((tag) => tag.startsWith('!')).map(bare)
  // That triage found no easy task is no reason to refuse `!easy`, nor is it that `mine` found no thin one.
  const lookedFor = [...([...known].some(isTriageTag) ? TRIAGE_TAGS : []), ...(known.has('mined') ? MINING_TAGS : [])]
  const unknown = [...wanted, ...unwanted.filter((tag) => !lookedFor.includes(tag))].find((tag) => !known.has(tag))
  const hasAny = (task: IntentTask, some: string[]): boolean => task.tags.some((tag) => some.includes(tag))
  if (unknown === undefined)
    return tasks.filter((task) => (wanted.length === 0 || hasAny(task, wanted)) && !hasAny(task, unwanted))
  const cure =
    known.size > 0 ? `Choose from ${[...known].toSorted(compareText).join(', ')}` : `Add \`tags: [${unknown}]\` to some`
  throw new InputError(`No task has the tag "${unknown}". ${cure}.`)
}

/** Why a task cannot run on this machine, if it cannot. */
export function whySkipped({ requires }: Pick<IntentTask, 'requires'>): string | undefined {
  const missing = requires.filter((program) => findProgram(program) === undefined)
  return missing.length > 0 ? `It needs ${missing.join(' and ')}, not found on PATH.` : undefined
}
